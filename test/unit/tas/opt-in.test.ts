import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import fc from "fast-check";
import { withTasPolicy } from "../../../components/addons/tas/opt-in";

const NONE = { "telemetry/scheduling": "0" };
const NOT_VIOLATING = { key: "cool", operator: "NotIn", values: ["violating"] };
const termsOf = (template) =>
    template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms;
const resolve = (value) => new Promise<ReturnType<typeof JSON.parse>>((done) => pulumi.output(value).apply(done));

describe("withTasPolicy", () => {
    it("adds the label, none of the resource, and the affinity", () => {
        const template = withTasPolicy("cool", { spec: { containers: [{ name: "web" }] } });
        assert.deepEqual(template.metadata, { labels: { "telemetry-policy": "cool" } });
        assert.deepEqual(template.spec["containers"], [{ name: "web", resources: { requests: NONE, limits: NONE } }]);
        assert.deepEqual(termsOf(template), [{ matchExpressions: [NOT_VIOLATING] }]);
    });

    it("takes Intel's request for 1 down to 0", () => {
        const resources = { limits: { "telemetry/scheduling": "1", cpu: "1" } };
        const template = withTasPolicy("cool", { spec: { containers: [{ name: "web", resources }] } });
        assert.deepEqual(template.spec["containers"][0].resources.limits, { ...NONE, cpu: "1" });
    });

    it("narrows every term of an affinity, keeps all labels, and leaves its argument alone", () => {
        const word = fc.stringMatching(/^[a-z]{1,6}$/);
        const expression = fc.record({ key: word, operator: fc.constant("Exists") });
        const terms = fc.array(fc.record({ matchExpressions: fc.array(expression, { minLength: 1 }) }), {
            minLength: 1,
        });
        const property = fc.property(fc.dictionary(word, word), terms, (labels, nodeSelectorTerms) => {
            const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
            const given = { metadata: { labels }, spec: { containers: [], affinity: { nodeAffinity } } };
            const before = JSON.stringify(given);
            const template = withTasPolicy("cool", given);
            assert.deepEqual(template.metadata["labels"], { ...labels, "telemetry-policy": "cool" });
            assert.deepEqual(
                termsOf(template),
                nodeSelectorTerms.map((term) => ({ matchExpressions: [...term.matchExpressions, NOT_VIOLATING] })),
            );
            assert.equal(JSON.stringify(given), before);
        });
        fc.assert(property, { seed: 1 });
    });

    it("reaches through inputs, and makes nothing else secret", async () => {
        const env = [{ name: "TOKEN", value: pulumi.secret("hunter2") }];
        const metadata = Promise.resolve({ labels: { app: "web" } });
        const template = withTasPolicy("cool", { metadata, spec: { containers: [{ name: "web", env }] } });
        assert.equal(template.spec["containers"][0].name, "web");
        assert.deepEqual(await resolve(template.metadata), { labels: { app: "web", "telemetry-policy": "cool" } });
    });

    it("refuses a name that no policy can have", () => {
        assert.throws(() => withTasPolicy("Cool policy", {}), /lower-case letters/);
    });
});
