import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { CHECKOUT, Project } from "./project";
import { reviewOf } from "./review";

export const EXAMPLES_FOLDER = join(CHECKOUT, "examples");

/** The static nodes of each example, by the cloud that it needs. */
export const EXAMPLES = {
    none: { local: "1 control plane and 2 workers", ssh: "1 control plane and 2 workers" },
    openstack: { openstack: "3 control planes and 3 workers" },
    aws: { aws: "3 control planes and 2 workers" },
};

/** Previews a copy of the example in a project of its own, and gives the review. */
export async function assertExamplePreviews(example: string, nodes: string, env: object = {}) {
    const folder = join(EXAMPLES_FOLDER, example);
    const source = readFileSync(join(folder, "index.ts"), "utf8");
    const project = await Project.create(ts.transpile(source, { module: ts.ModuleKind.CommonJS }));
    try {
        cpSync(folder, project.folder, { recursive: true });
        const { ok, markdown, others } = await reviewOf(project, env);
        assert.ok(ok, markdown);
        assert.match(others[0], new RegExp(`^creates the cluster \\w+ with ${nodes},`));
        return markdown;
    } finally {
        rmSync(project.folder, { recursive: true });
    }
}
