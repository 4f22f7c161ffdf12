import assert from "node:assert/strict";
import { Steps } from "../review/previews";

const POOL = "pulumi-nodejs:dynamic/kubeadm:OpenstackPool";
const settings = (more: object) => ({ data: { "pool.json": JSON.stringify({ max: 3, userData: "a", ...more }) } });

function reviewOf(op: string, nextPool?: object, nextSettings?: object) {
    const steps = new Steps();
    const pool = { op: nextPool ? "update" : op, inputs: { minSize: 0, maxSize: 3 }, next: nextPool };
    const parent = steps.add(POOL, "prod-batch", { ...pool, parent: steps.cluster().pool("batch", op) });
    const map = {
        op: nextSettings ? "replace" : op,
        inputs: settings({}),
        next: nextSettings && settings(nextSettings),
    };
    steps.add("kubernetes:core/v1:ConfigMap", "prod-batch", { ...map, parent });
    const { destructive, others } = steps.review();
    return [destructive, others];
}

describe("The review of an elastic pool on OpenStack", () => {
    it("names its bounds, and counts its removal as a loss", () => {
        assert.deepEqual(reviewOf("create"), [[], ["lets the pool batch autoscale from 0 to 3 nodes"]]);
        assert.deepEqual(reviewOf("delete"), [
            ["removes the pool batch: drains and removes all its autoscaled nodes"],
            [],
        ]);
    });

    it("gives one line to a change, without the scaler's whole settings", () => {
        assert.deepEqual(reviewOf("same", { maxSize: 5 }, { max: 5 }), [
            [],
            ["changes the autoscaling of batch: maxSize 3 to 5"],
        ]);
        assert.deepEqual(reviewOf("same", undefined, { userData: "b" }), [
            [],
            ["changes what new nodes of batch start from: userData"],
        ]);
    });
});
