import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { Readable } from "node:stream";

export interface RunOptions {
    stdin?: string | Readable;
    /** @default 60 */
    seconds?: number;
}

const ERROR_LINES = 15;

/** Runs a program and returns what it printed. It is killed if it takes too long, or if this process dies. */
export async function run(command: string[], { stdin = "", seconds = 60 }: RunOptions = {}): Promise<string> {
    const child = spawn("setpriv", ["--pdeathsig", "KILL", "--", ...command], {
        timeout: seconds * 1000,
        killSignal: "SIGKILL",
    });
    const exited = new Promise<number | null>((resolve, reject) => child.on("close", resolve).on("error", reject));
    // A program that fails before it has read its input is reported by its exit code.
    child.stdin.on("error", () => undefined);
    Readable.from(stdin)
        .on("error", (error) => child.emit("error", error))
        .pipe(child.stdin);

    const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
    if (code === 0) return stdout;
    const outcome = child.killed ? `did not end within ${seconds} s` : "failed";
    throw new Error(`\`${command.join(" ")}\` ${outcome}:\n${lastLines(stderr || stdout)}`);
}

export function lastLines(output: string): string {
    return output.trimEnd().split("\n").slice(-ERROR_LINES).join("\n");
}

/** `command` with mounts and child processes that end when it does. */
export function contained(...command: string[]): string[] {
    return ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc", "--", ...command];
}

/** As `Promise.all`, but a failure is reported only when nothing is running any more. */
export async function allFinished(tasks: Promise<unknown>[]): Promise<void> {
    await Promise.allSettled(tasks);
    await Promise.all(tasks);
}
