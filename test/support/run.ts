import assert from "node:assert/strict";
import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

export interface Outcome {
    ok: boolean;
    stdout: string;
    /** Standard output, then standard error. */
    output: string;
}

export async function attempt(program: string, args: string[], options: SpawnOptions & { input?: string } = {}) {
    const child = spawn(program, args, options);
    child.stdin.on("error", () => {}).end(options.input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { ok: code === 0, stdout, output: stdout + stderr } as Outcome;
}

/** The standard output of a program that must succeed. */
export async function run(...[program, args, options]: Parameters<typeof attempt>) {
    const { ok, stdout, output } = await attempt(program, args, options);
    assert.ok(ok, `${program} ${args.join(" ")} failed:\n${output}`);
    return stdout.trim();
}
