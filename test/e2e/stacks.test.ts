import assert from "node:assert/strict";
import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { AwsCloud } from "../support/aws/cloud";
import { assertExamplePreviews, EXAMPLES } from "../support/examples";
import { reviewOf } from "../support/review";
import { Cloud } from "../support/openstack/cloud";
import { CHECKOUT, Project } from "../support/project";

const STACKS = join(CHECKOUT, "stacks");

/** The nodes of each stack, by the cloud that it needs. */
const EXPECTED = {
    none: { local: "1 control plane and 2 workers", ssh: "3 control planes and 2 workers" },
    openstack: { dev: "1 control plane and 2 workers", openstack: "3 control planes and 3 workers" },
    aws: {
        aws: "3 control planes and 2 workers",
        staging: "3 control planes and 2 workers",
        prod: "3 control planes and 6 workers",
    },
};

describe("the stacks in stacks/ and the cloud examples, as they are", () => {
    let project: Project;

    function previews(stacks: Record<string, string>) {
        for (const [stack, nodes] of Object.entries(stacks)) {
            it(`previews ${stack}`, async () => {
                project.env.PULUMI_STACK = stack;
                await project.pulumi("stack", "init", stack);
                const { ok, markdown, others } = await reviewOf(project);
                assert.ok(ok, markdown);
                assert.match(others[0], new RegExp(`^creates the cluster ${stack} with ${nodes},`));
            });
        }
    }

    function previewsExamples(examples: Record<string, string>, env: () => object) {
        for (const [example, nodes] of Object.entries(examples)) {
            it(`previews examples/${example}`, () => assertExamplePreviews(example, nodes, env()));
        }
    }

    before(async () => {
        project = await Project.create();
        symlinkSync(STACKS, project.path("stacks"));
    });
    after(() => rmSync(project.folder, { recursive: true }));

    it("are all named here", () => {
        const files = readdirSync(STACKS).filter((file) => file.endsWith(".yaml"));
        const named = Object.values(EXPECTED).flatMap(Object.keys);
        assert.deepEqual(files.sort(), named.map((stack) => `${stack}.yaml`).sort());
    });

    describe("without a cloud", () => previews(EXPECTED.none));

    describe("on OpenStack", () => {
        let cloud: Cloud;
        let login: object;
        before(async () => {
            cloud = await Cloud.start();
            await cloud.addImage("Ubuntu 24.04");
            for (const flavor of ["m1.small", "m1.medium", "m1.large"]) await cloud.addFlavor(flavor);
            login = (await cloud.addTenant()).env;
            Object.assign(project.env, login);
        });
        after(() => cloud?.stop());
        previews(EXPECTED.openstack);
        previewsExamples(EXAMPLES.openstack, () => login);
    });

    describe("on AWS", () => {
        let cloud: AwsCloud;
        before(async () => {
            cloud = await AwsCloud.start();
            Object.assign(project.env, cloud.env);
        });
        after(() => cloud?.stop());
        previews(EXPECTED.aws);
        previewsExamples(EXAMPLES.aws, () => cloud.env);
    });
});
