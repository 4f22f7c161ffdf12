import assert from "node:assert/strict";
import { liveMarks, marksPatch } from "../../components/kubernetes/marks";

describe("a node's labels and taints", () => {
    const theirs = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" };
    const node = {
        metadata: { resourceVersion: "7", labels: { tier: "edited", theirs: "yes" } },
        spec: { taints: [theirs, { key: "old", value: "1", effect: "NoExecute" }] },
    } as never;
    const old = { labels: { tier: "web", gone: "x" }, taints: ["old=1:NoExecute", "lost:NoSchedule"] };

    it("change only where the stack named them", () => {
        assert.deepEqual(marksPatch(node, old, { labels: { tier: "db" }, taints: ["new:NoSchedule"] }), {
            metadata: { resourceVersion: "7", labels: { tier: "db", gone: null } },
            spec: { taints: [theirs, { key: "new", effect: "NoSchedule" }] },
        });
    });

    it("are read back as the node has them", () => {
        assert.deepEqual(liveMarks(node, old), { labels: { tier: "edited" }, taints: ["old=1:NoExecute"] });
    });
});
