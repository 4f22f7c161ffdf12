import type { LoadPolicy, PoolPolicy } from "./protocol";

/** After a longer silence of the metrics, the window starts anew. */
const LONGEST_GAP_MS = 90_000;

export interface Sample {
    at: number;
    /** In whole nodes: 3 nodes at half of their capacity use 1.5. So it still holds after the pool has changed size. */
    used: number;
}

/** Keeps one sample from before the window, which shows that the window is full. */
export function withSample(samples: Sample[], sample: Sample, { windowSeconds }: LoadPolicy): Sample[] {
    if (sample.at - (samples.at(-1)?.at ?? -Infinity) > LONGEST_GAP_MS) return [sample];
    const before = samples.findLastIndex(({ at }) => at <= sample.at - windowSeconds * 1000);
    return [...samples.slice(Math.max(before, 0)), sample];
}

/** Undefined until the window is full. */
export function meanUse([first, ...rest]: Sample[], { windowSeconds }: LoadPolicy): number | undefined {
    if (!first || (rest.at(-1) ?? first).at - first.at < windowSeconds * 1000) return undefined;
    return rest.reduce((sum, { used }) => sum + used, 0) / rest.length;
}

export interface Floor {
    /** How many nodes the load holds the pool at. The autoscaler may give it more, for pending pods. */
    size: number;
    /** When it last took a step. */
    scaledAt?: number;
}

/**
 * No step goes past the size that carries the load within `upPercent`, so a steady load never undoes a step.
 * `nodes` counts those that are at work. The `cordoned` ones carry no load, but take their place in the pool.
 */
export function nextFloor(
    { min, max, load }: PoolPolicy,
    floor: Floor,
    { nodes, cordoned = 0, used, now }: { nodes: number; cordoned?: number; used?: number; now: number },
): Floor {
    // The autoscaler keeps `min` anyway, and the last node if its pods need it.
    const bounded = (size: number): number => (Math.min(size, max) > Math.max(min, 1) ? Math.min(size, max) : 0);
    const size = load ? bounded(floor.size) : 0;
    if (!load || used === undefined) return { ...floor, size };

    const needed = Math.ceil((used * 100) / load.upPercent);
    // Without this the autoscaler, which sees only requests, would remove nodes that the load brings back.
    const held = Math.max(size, bounded(Math.min(needed, nodes)));
    if (now - (floor.scaledAt ?? -Infinity) < load.cooldownSeconds * 1000) return { ...floor, size: held };

    const isHigh = needed > nodes && size <= nodes + cordoned;
    const isLow = used * 100 < load.downPercent * (size - cordoned);
    let wanted = held;
    if (isHigh) wanted = bounded(Math.min(needed, nodes + load.step) + cordoned);
    else if (isLow) wanted = bounded(Math.max(Math.min(needed + cordoned, size), size - load.step));
    return wanted === held ? { ...floor, size: held } : { size: wanted, scaledAt: now };
}
