import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { composeStack } from "../../../stacks/compose";
import { errorOf, MINIMAL, open } from "./support";

const problemsOf = (text: string, stack = "test") =>
    errorOf(() => composeStack(stack, open(text)))
        .split("\n  - ")
        .slice(1);

describe("composing a stack", () => {
    before(() => pulumi.runtime.setMocks({ newResource: ({ name }) => ({ id: name, state: {} }), call: () => ({}) }));

    it("reports every problem of the file in one error, each once and with its line", () => {
        const problems = problemsOf(`kubernetesVersion: 1.30
infrastructure:
  local: { nodeCidr: 10.244.0.0/24, imgae: bare }
controlPlane: { count: 2 }
pools:
  web: { count: 1, retired: [wbe-1], taints: [gpu] }
nodes: { proxy: { url: { $secret: proxy } } }
protect: true
protect: false
`);
        assert.deepEqual(problems.map((line) => line.replace(/: .* \(test\.yaml/, " (")).sort(), [
            "controlPlane.count (:4)",
            "infrastructure.local.imgae (:3)",
            "kubernetesVersion (:1)",
            "network.podCidr ()",
            "nodes.proxy.url (:7)",
            "pools.web.retired[0] (:6)",
            "pools.web.taints[0] (:6)",
            "protect (:9)",
        ]);
    });

    it("names an infrastructure's problem once, by its key in the file", () => {
        assert.deepEqual(problemsOf(MINIMAL.replace("{}", "{ image: other }")), [
            "infrastructure.local.image: must be one of kubernetes, bare (test.yaml:3)",
        ]);
    });

    it("wants exactly one infrastructure", () => {
        assert.deepEqual(problemsOf("kubernetesVersion: 1.34.3"), ["infrastructure: is required (test.yaml)"]);
        const [misspelt, none, ...more] = problemsOf(MINIMAL.replace("local", "lokal"));
        assert.match(misspelt, /did you mean "local"/);
        assert.match(none, /^infrastructure: must hold exactly one of .*local/);
        assert.deepEqual(more, []);
    });

    it("refuses a stack's name that no cluster can have", () => {
        assert.match(problemsOf(MINIMAL, "Prod_1").join(), /^name: must be up to 32 lower-case letters/);
    });
});
