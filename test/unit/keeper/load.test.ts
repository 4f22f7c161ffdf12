import assert from "node:assert/strict";
import fc from "fast-check";
import { type Floor, meanUse, nextFloor, withSample } from "../../../components/keeper/load";
import { amountOf, usedNodes } from "../../../components/keeper/usage";
import { QUICK } from "../../support/property";
import { nodeOf } from "./support";

const ROUND_MS = 10_000;
const LOAD = {
    metric: "cpu" as const,
    windowSeconds: 60,
    upPercent: 75,
    downPercent: 40,
    step: 1,
    cooldownSeconds: 120,
};

const policies = fc
    .record({
        min: fc.nat(3),
        room: fc.nat(12),
        percents: fc.uniqueArray(fc.integer({ min: 1, max: 99 }), { minLength: 2, maxLength: 2 }),
        windowSeconds: fc.integer({ min: 10, max: 120 }),
        cooldownSeconds: fc.nat(200),
        step: fc.integer({ min: 1, max: 5 }),
    })
    .map(({ min, room, percents, ...rest }) => ({
        min,
        max: Math.max(min, 1) + room,
        load: { ...LOAD, ...rest, downPercent: Math.min(...percents), upPercent: Math.max(...percents) },
    }));
const demands = fc.integer({ min: 0, max: 2000 }).map((percent) => percent / 100);

/** The pool after each round, under an autoscaler that takes `lag` rounds to follow the floor, in both directions. */
function simulate(policy, demand: number[], lag = 0, start = 1) {
    const least = Math.max(policy.min, 1);
    let floor: Floor = { size: start > least ? Math.min(start, policy.max) : 0 };
    const first = Math.max(floor.size, least);
    const history: (Floor & { nodes: number; now: number })[] = [];
    let samples = [];
    for (const [round, wanted] of demand.entries()) {
        const now = round * ROUND_MS;
        const nodes = Math.max(history[round - 1 - lag]?.size ?? first, least);
        samples = withSample(samples, { at: now, used: Math.min(wanted, nodes) }, policy.load);
        floor = nextFloor(policy, floor, { nodes, used: meanUse(samples, policy.load), now });
        history.push({ ...floor, nodes, now });
    }
    return history;
}

const changes = (values: number[]) => values.filter((value, index) => value !== values[index - 1]);

describe("Scaling on load", () => {
    const policy = { min: 2, max: 5, load: LOAD };
    const sizes = (demand: number[], start?: number) =>
        changes(simulate(policy, demand, 0, start).map(({ nodes }) => nodes));

    it("grows until the load fits, and lets go when it has gone", () => {
        assert.deepEqual(sizes(Array(100).fill(2.5)), [2, 3, 4]);
        assert.deepEqual(sizes([...Array(100).fill(9), ...Array(100).fill(0.1)]), [2, 3, 4, 5, 4, 3, 2]);
    });

    it("ignores a spike, and use between the thresholds", () => {
        assert.deepEqual(sizes([2, 2, ...Array(20).fill(1), 2, 2, ...Array(20).fill(1)]), [2]);
        assert.deepEqual(sizes(Array(100).fill(2), 5), [5]);
    });

    it("stays within its limits, its step and its cool-down, whatever the load does", () => {
        const spells = fc.array(fc.tuple(demands, fc.integer({ min: 1, max: 40 })), { minLength: 3, maxLength: 10 });
        fc.assert(
            fc.property(policies, spells, fc.nat(10), (policy, spells, lag) => {
                const history = simulate(
                    policy,
                    spells.flatMap(([used, rounds]) => Array(rounds).fill(used)),
                    lag,
                );
                let lastStep = -Infinity;
                for (const [index, { size, nodes, now }] of history.entries()) {
                    const before = history[index - 1]?.size ?? 0;
                    assert.ok(size === 0 || (size > policy.min && size <= policy.max));
                    // Holding nodes that are there moves nothing.
                    if (size >= before && size <= Math.max(before, nodes)) continue;
                    assert.ok(size <= Math.max(before, nodes + policy.load.step));
                    assert.ok(Math.max(size, policy.min, 1) >= before - policy.load.step);
                    assert.ok(now - lastStep >= policy.load.cooldownSeconds * 1000);
                    lastStep = now;
                }
            }),
            QUICK,
        );
    });

    it("never turns round under a steady load, and ends at a size that carries it", () => {
        fc.assert(
            fc.property(policies, demands, fc.nat(10), fc.nat(15), (policy, used, lag, start) => {
                const seen = changes(simulate(policy, Array(700).fill(used), lag, start).map(({ nodes }) => nodes));
                assert.ok(new Set(seen.slice(1).map((size, index) => size > seen[index])).size <= 1, `${seen}`);
                assert.ok(seen.at(-1) === policy.max || used * 100 <= policy.load.upPercent * seen.at(-1) + 1e-6);
            }),
            QUICK,
        );
    });

    it("holds nodes that pending pods brought, if the load needs them", () => {
        assert.deepEqual(nextFloor(policy as never, { size: 0 }, { nodes: 5, used: 2.9, now: 0 }), { size: 4 });
    });

    it("grows past a cordoned node, and does not count on it when it lets go", () => {
        const next = (size: number, nodes: number, used: number) =>
            nextFloor({ ...policy, min: 3 } as never, { size }, { nodes, cordoned: 1, used, now: 0 }).size;
        assert.deepEqual([next(0, 2, 2), next(4, 3, 3), next(4, 3, 1.5)], [4, 5, 4]);
    });

    it("changes nothing without metrics, and lets go of all without a policy", () => {
        assert.equal(nextFloor(policy as never, { size: 4 }, { nodes: 4, now: 0 }).size, 4);
        assert.equal(nextFloor({ min: 0, max: 5 } as never, { size: 4 }, { nodes: 4, now: 0 }).size, 0);
        assert.equal(meanUse(withSample([{ at: 0, used: 1 }], { at: 600_000, used: 1 }, LOAD), LOAD), undefined);
    });

    it("reads use as metrics-server gives it, and never takes a silent node for idle", () => {
        assert.deepEqual(["2", "250m", "2Ki", "1G", "1e3", "x"].map(amountOf), [2, 0.25, 2048, 1e9, 1000, NaN]);
        const metrics = [{ metadata: { name: "a" }, usage: { cpu: "500000000n" } }] as never;
        assert.equal(usedNodes([nodeOf("a")], metrics, "cpu").toFixed(6), "0.250000");
        assert.throws(() => usedNodes([nodeOf("a"), nodeOf("b")], metrics, "cpu"), /no metrics of b/);
    });
});
