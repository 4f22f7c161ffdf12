// Previews of stacks that do not exist yet, which need no hosts.
import { rmSync } from "node:fs";
import { Project } from "../test/support/project";
import { reviewOf } from "../test/support/review";
import { timedWithMemory } from "./measure";
import { libraryProgram, type Place, type Size, stackOf } from "./stacks";

async function measure(prepare: Promise<Project>, work: (project: Project) => Promise<unknown>) {
    const project = await prepare;
    return timedWithMemory(() => work(project)).finally(() => rmSync(project.folder, { recursive: true }));
}

async function withStack(size: Size, place?: Place, env?: object) {
    const project = await Project.create();
    Object.assign(project.env, env);
    project.writeStack(stackOf(size, place));
    return project;
}

const preview = (project: Project) => project.pulumi("preview");

export const emptyPreview = () => measure(Project.create(`require("@pulumi/pulumi");`), preview);
export const libraryPreview = (size: Size) => measure(Project.create(libraryProgram(size)), preview);
export const stackPreview = (size: Size, place?: Place, env?: object) => measure(withStack(size, place, env), preview);

export const stackReview = (size: Size) =>
    measure(withStack(size), async (project) => {
        const { ok, markdown } = await reviewOf(project);
        if (!ok) throw new Error(markdown);
    });
