import { spawn } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";

/** Runs `action` while no other process holds `file`. The kernel frees the lock of a process that dies. */
export async function withLock<T>(file: string, seconds: number, action: () => Promise<T>): Promise<T> {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    // `cat` starts once the lock is taken, echoes one line to say so, and ends when its input closes.
    const holder = spawn("flock", ["--wait", String(seconds), file, "cat"], { stdio: ["pipe", "pipe", "inherit"] });
    try {
        await new Promise((resolve, reject) => {
            holder.stdout.once("data", resolve);
            holder.on("error", reject);
            holder.on("exit", () => reject(new Error(`Gave up after ${seconds} s waiting for the lock ${file}`)));
            holder.stdin.on("error", reject).write("\n");
        });
        return await action();
    } finally {
        holder.stdin.end();
    }
}
