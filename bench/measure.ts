import { readdirSync, readFileSync } from "node:fs";

export const KUBERNETES_VERSION = "1.34.3";
export const EARLIER_VERSION = "1.33.4";

export interface Shape {
    controlPlanes: number;
    workers: number;
}

export interface Sample {
    seconds: number;
    peakMebibytes?: number;
}

/** Returns a function that gives the seconds since. */
export function stopwatch() {
    const start = performance.now();
    return (): Sample => ({ seconds: (performance.now() - start) / 1000 });
}

export async function timed(work: () => Promise<unknown>): Promise<Sample> {
    const elapsed = stopwatch();
    await work();
    return elapsed();
}

/** Also finds the most memory that all programs started by the work held together. */
export async function timedWithMemory(work: () => Promise<unknown>): Promise<Sample> {
    let peakMebibytes = 0;
    const sampler = setInterval(() => (peakMebibytes = Math.max(peakMebibytes, mebibytesBelow(process.pid))), 250);
    const sample = await timed(work).finally(() => clearInterval(sampler));
    return { ...sample, peakMebibytes };
}

function mebibytesBelow(pid: number | string): number {
    try {
        const children = readdirSync(`/proc/${pid}/task`).flatMap(
            (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
        );
        const resident = (child: string) =>
            Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child}/status`, "utf8"))?.[1] ?? 0) / 1024;
        return children.reduce((sum, child) => sum + resident(child) + mebibytesBelow(child), 0);
    } catch {
        // A process or thread ended meanwhile.
        return 0;
    }
}

export function median(values: number[]) {
    const sorted = values.toSorted((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
