// This project's clusters on local hosts, through the Pulumi CLI.
import { statSync } from "node:fs";
import { findHost } from "../components/infrastructure/local/hosts";
import { hostFolder } from "../components/infrastructure/local/hosts/records";
import { Project } from "../test/support/project";
import { type Sample, timed } from "./measure";
import { type Size, stackOf } from "./stacks";

export class LiveCluster {
    private constructor(readonly project: Project) {}

    static async use<T>(work: (cluster: LiveCluster) => Promise<T>, program?: string): Promise<T> {
        const project = await Project.create(program);
        return work(new LiveCluster(project)).finally(() => project.dispose());
    }

    up(size: Size, changes: object = {}) {
        this.project.writeStack({ ...stackOf(size), ...changes });
        return this.pulumi("up", "--yes", "--skip-preview");
    }

    preview() {
        return this.pulumi("preview", "--expect-no-changes");
    }

    destroy() {
        return this.pulumi("destroy", "--yes", "--skip-preview");
    }

    /** From the start of the first control plane's host until Pulumi had seen the last node Ready. */
    async hostsToReady(): Promise<Sample> {
        // A host's folder is made as it starts.
        const start = statSync(hostFolder(await findHost("control-plane-1"))).birthtimeMs;
        const ready = (await this.project.resources()).filter(({ type }) => type.endsWith(":Readiness"));
        return { seconds: (Math.max(...ready.map(({ created }) => Date.parse(created))) - start) / 1000 };
    }

    private pulumi(...args: string[]) {
        return timed(() => this.project.pulumi(...args));
    }
}
