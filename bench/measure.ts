export const KUBERNETES_VERSION = "1.34.3";

export interface Shape {
    controlPlanes: number;
    workers: number;
}

/** Returns a function that gives the seconds since. */
export function stopwatch() {
    const start = performance.now();
    return () => (performance.now() - start) / 1000;
}

export async function secondsFor(work: () => Promise<unknown>) {
    const elapsed = stopwatch();
    await work();
    return elapsed();
}

export function median(values: number[]) {
    const sorted = values.toSorted((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
