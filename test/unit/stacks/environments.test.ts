import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parse } from "yaml";
import { stackSchema } from "../../../stacks/schema";
import { readStackFile } from "../../../stacks/stack-file";
import { TOKEN } from "./support";

const STACKS = join(__dirname, "../../../stacks");
const textOf = (file: string) => readFileSync(join(STACKS, file), "utf8");
const files = (readdirSync(STACKS, { recursive: true }) as string[]).filter((file) => file.endsWith(".yaml"));

function specOf(file: string) {
    const stack = readStackFile(join(STACKS, file), () => TOKEN);
    stack.refuseProblems([]);
    return stackSchema.parse(stack.args);
}

describe("the stacks in stacks/", () => {
    for (const file of files.filter((name) => !name.startsWith("shared"))) {
        it(`${file} is valid, and protected only if it is prod`, () => {
            assert.equal(specOf(file).protect, file === "prod.yaml");
        });
    }

    it("prod survives the loss of a zone", () => {
        const { controlPlane, infrastructure } = specOf("prod.yaml");
        assert.equal(controlPlane.count, 3);
        assert.deepEqual([infrastructure.aws.zones, infrastructure.aws.natGateways], [undefined, undefined]);
    });
});

describe("the JSON Schema for editors", () => {
    const schema = JSON.parse(textOf("stack.schema.json"));
    const accepts = new Ajv({ unknownFormats: "ignore", logger: false }).compile(schema);

    it("accepts every file, also the shared ones that are no whole stack", () => {
        for (const file of files) assert.ok(accepts(parse(textOf(file))), `${file}: ${JSON.stringify(accepts.errors)}`);
    });

    it("marks misspelt keys, wrong types and misplaced secrets", () => {
        const pool = (settings: object) => accepts({ "x-any": 1, pools: { web: settings } });
        assert.ok(pool({ count: 1, files: { "/a": { content: { $secret: "key" } } } }));
        for (const bad of [{ cuont: 1 }, { count: "many" }, { count: -1 }, { count: { $secret: "key" } }]) {
            assert.ok(!pool(bad), JSON.stringify(bad));
        }
    });

    it("explains keys with their doc comments and defaults", () => {
        const { pools, infrastructure } = schema.properties;
        assert.match(pools.additionalProperties.properties.maxUnavailable.description, /at once\. Default: 1$/);
        assert.match(infrastructure.properties.openstack.properties.allowedCidrs.description, /\w\. Required\.$/);
    });
});
