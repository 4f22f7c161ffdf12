import { RunError } from "@pulumi/pulumi/errors";

/** One thing wrong with an argument. The message says what, and how to fix it. */
export interface Problem {
    path: readonly PropertyKey[];
    message: string;
}

export function formatPath(path: readonly PropertyKey[]): string {
    const segment = (key: PropertyKey): string =>
        typeof key === "string" && /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
    return path.map(segment).join("").replace(/^\./, "");
}

/** The same problems, seen from the argument that holds them. */
export function under(path: readonly PropertyKey[], problems: Problem[]): Problem[] {
    return problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] }));
}

/** Pulumi prints a `RunError` without a stack trace. */
export class InvalidArgumentsError extends RunError {
    constructor(
        subject: string,
        readonly problems: Problem[],
    ) {
        const lines = problems.map(({ path, message }) => `  - ${formatPath(path) || "arguments"}: ${message}`);
        super(
            [`${subject} has ${lines.length === 1 ? "a problem" : `${lines.length} problems`}:`, ...lines].join("\n"),
        );
    }
}
