import assert from "node:assert/strict";
import fc from "fast-check";
import { assignSlots } from "../../components/cluster/lifecycle/roster";
import { QUICK } from "../support/property";

describe("the slots of a group's nodes", () => {
    it("pass from a retired one to its successor, in any order of retirements", () => {
        const retirements = fc.array(fc.nat(), { maxLength: 12 });
        fc.assert(
            fc.property(fc.constantFrom(1, 3, 5), retirements, (count, picks) => {
                let slots = assignSlots(
                    Array.from({ length: count }, (_, index) => `first-${index}`),
                    {},
                );
                assert.deepEqual(Object.values(slots), [...Array(count).keys()]);
                for (const [turn, pick] of picks.entries()) {
                    const { [Object.keys(slots)[pick % count]]: vacated, ...staying } = slots;
                    slots = assignSlots([...Object.keys(staying), `later-${turn}`], slots);
                    assert.deepEqual(slots, { ...staying, [`later-${turn}`]: vacated });
                }
            }),
            QUICK,
        );
    });

    it("pass to a successor also when a lower one is free, and to a whole new generation", () => {
        assert.deepEqual(assignSlots(["b", "d"], { b: 1, c: 2 }), { b: 1, d: 2 });
        assert.deepEqual(assignSlots(["x", "y"], { b: 1, c: 2 }), { x: 1, y: 2 });
    });

    it("fill the gaps when the group grows", () => {
        assert.deepEqual(assignSlots(["b", "c", "d"], { b: 1 }), { b: 1, c: 0, d: 2 });
    });
});
