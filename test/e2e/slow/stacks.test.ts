import assert from "node:assert/strict";
import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { AwsCloud } from "../../support/aws/cloud";
import { reviewOf } from "../../support/review";
import { Cloud } from "../../support/openstack/cloud";
import { CHECKOUT, Project } from "../../support/project";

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

describe("the stacks in stacks/, as they are", () => {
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
        before(async () => {
            cloud = await Cloud.start();
            await cloud.addImage("Ubuntu 24.04");
            for (const flavor of ["m1.small", "m1.medium", "m1.large"]) await cloud.addFlavor(flavor);
            Object.assign(project.env, (await cloud.addTenant()).env);
        });
        after(() => cloud?.stop());
        previews(EXPECTED.openstack);
    });

    describe("on AWS", () => {
        let cloud: AwsCloud;
        before(async () => {
            cloud = await AwsCloud.start();
            Object.assign(project.env, cloud.env);
        });
        after(() => cloud?.stop());
        previews(EXPECTED.aws);
    });
});
