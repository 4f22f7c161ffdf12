import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { type Project, PULUMI } from "./project";
import { run } from "./run";

/**
 * Starts `pulumi up` and ends it after a line that matches `at` and a `delay` (in ms, or a promise): with Ctrl-C, or
 * by killing the engine and its plugins, after which Pulumi's own commands clear the lock and the pending
 * operations.
 */
export async function interruptUp(
    project: Project,
    how: "interrupt" | "kill",
    at: RegExp,
    delay: number | Promise<unknown> = 0,
) {
    const engine = spawn(PULUMI, ["up", "--yes", "--skip-preview", "--non-interactive"], {
        cwd: project.folder,
        env: project.env,
    });
    const ended = once(engine, "exit");
    let output = "";
    engine.stderr.on("data", (chunk) => (output += chunk));
    const reached = new Promise((resolve) => {
        createInterface(engine.stdout)
            .on("line", (line) => {
                output += `${line}\n`;
                if (at.test(line)) resolve(true);
            })
            .on("close", () => resolve(false));
    });
    assert.ok(await reached, `The run ended before ${at}:\n${output}`);
    await (typeof delay === "number" ? sleep(delay) : delay);

    if (how === "interrupt") engine.kill("SIGINT");
    else for (const pid of await withPlugins(engine.pid)) kill(pid);
    await ended;
    project.transcript += output;
    if (how === "kill") {
        await project.pulumi("cancel", "--yes");
        await project.pulumi("refresh", "--yes", "--skip-preview", "--clear-pending-creates");
    }
}

/** The engine and its descendants, but not the hosts, which stand for machines elsewhere. */
async function withPlugins(pid: number): Promise<number[]> {
    const table = (await run("ps", ["-eo", "pid=,ppid=,comm="])).split("\n").map((line) => line.trim().split(/\s+/));
    const descend = (parent: number): number[] => [
        parent,
        ...table
            .filter(([, ppid, name]) => Number(ppid) === parent && /^(pulumi|terraform|node|MainThread)/.test(name))
            .flatMap(([child]) => descend(Number(child))),
    ];
    return descend(pid);
}

function kill(pid: number) {
    try {
        process.kill(pid, "SIGKILL");
    } catch (error) {
        if (error.code !== "ESRCH") throw error;
    }
}
