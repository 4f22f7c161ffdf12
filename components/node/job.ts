import { readFileSync } from "node:fs";
import { packageFile } from "../package-file";

export interface NodeFile {
    path: string;
    content: string;
    /** @default 0o644 */
    mode?: number;
}

/** Work for a node: scripts from `scripts/steps`, run in order, and the data that they read. */
export interface Job {
    steps: string[];
    /** Functions from `scripts/libraries` that the steps call. */
    libraries?: string[];
    /** Become shell variables; a list becomes an array. */
    values?: Record<string, string | number | boolean | string[]>;
    /** Staged under their absolute paths, for a step to `place`. */
    files?: NodeFile[];
}

export const PRIVATE = 0o600;

export function nodeScript(...path: string[]): string {
    return readFileSync(packageFile("components", "node", "scripts", ...path), "utf8");
}

/** Several jobs as one. */
export function combine(...jobs: Job[]): Job {
    return {
        steps: jobs.flatMap((job) => job.steps),
        libraries: [...new Set(jobs.flatMap((job) => job.libraries ?? []))],
        values: Object.assign({}, ...jobs.map((job) => job.values)),
        files: jobs.flatMap((job) => job.files ?? []),
    };
}

/** The folder that carries a job to a node. `bash run.sh STEP...` in it does the job. */
export function bundleOf({ steps, libraries = [], values = {}, files = [] }: Job): NodeFile[] {
    return [
        ...["run.sh", "lib.sh", ...steps.map((step) => `steps/${step}.sh`)].map((path) => ({
            path,
            content: nodeScript(path),
        })),
        { path: "libraries.sh", content: libraries.map((name) => nodeScript("libraries", `${name}.sh`)).join("\n") },
        { path: "values.sh", content: shellVariables(values) },
        ...files.map((file) => ({ ...file, path: `files${file.path}` })),
    ].map((file) => ({ mode: 0o644, ...file }));
}

export function shellVariables(values: NonNullable<Job["values"]>): string {
    const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
    return Object.entries(values)
        .map(
            ([name, value]) =>
                `${name}=${Array.isArray(value) ? `(${value.map(quote).join(" ")})` : quote(String(value))}\n`,
        )
        .join("");
}
