import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { inTurn } from "../../components/cluster/lifecycle/turns";
import { defineProvider } from "../../components/engine/provider";
import { PermanentError, waitFor } from "../../components/engine/wait";

describe("a dynamic provider", () => {
    const provider = defineProvider<Record<string, unknown>, { made: number }>({
        replaceOn: ["machine"],
        untracked: ["key"],
        create: async () => ({ made: 1 }),
    });
    const inputs = { machine: "a", key: "k", labels: { tier: "web" } };
    const diff = async (news: object) => provider.diff("id", (await provider.create(inputs)).outs, news);

    it("sees no change in its own outputs, or in what only create uses", async () => {
        assert.equal((await diff({ ...inputs, key: "other" })).changes, false);
    });

    it("sees a removed input", async () => {
        assert.deepEqual(await diff({ machine: "a" }), { changes: true, replaces: [], deleteBeforeReplace: true });
    });

    it("replaces on the named inputs", async () => {
        assert.deepEqual((await diff({ ...inputs, machine: "b" })).replaces, ["machine"]);
    });

    it("keeps its outputs through an update", async () => {
        const { outs } = await provider.update("id", (await provider.create(inputs)).outs, { machine: "a" });
        assert.deepEqual(outs, { machine: "a", made: 1, outputKeys: ["made"] });
    });
});

describe("a wait", () => {
    it("ends at its limit with the last reason", async () => {
        await assert.rejects(
            waitFor("rain", 0.1, () => Promise.reject(new Error("dry"))),
            /after 0.1 s waiting for rain: dry/,
        );
    });

    it("ends at once on a permanent failure", async () => {
        await assert.rejects(
            waitFor("rain", 600, () => Promise.reject(new PermanentError("desert"))),
            /^Error: desert$/,
        );
    });
});

describe("turns within a group", () => {
    const member = (name: string, group: string, maxUnavailable: number) =>
        ({ name, api: { server: group }, rollout: { group, maxUnavailable } }) as never;

    it("disturb at most maxUnavailable nodes at once", async () => {
        let [busy, peak] = [0, 0];
        const work = async () => {
            peak = Math.max(peak, ++busy);
            await setImmediate();
            busy--;
        };
        await Promise.all(["a", "b", "c", "d", "e"].map((name) => inTurn(member(name, "two", 2), work)));
        assert.equal(peak, 2);
    });

    it("stop after the first failure", async () => {
        const first = inTurn(member("a", "failing", 1), () => Promise.reject(new Error("unhealthy")));
        const second = inTurn(member("b", "failing", 1), async () => assert.fail("b was disturbed"));
        await assert.rejects(first, /unhealthy/);
        await assert.rejects(second, /b was left as it is, because a failed/);
    });
});
