import assert from "node:assert/strict";
import { waitFor } from "../../../components/engine/wait";
import { etcdctl, etcdMembers, onHost, pullThePlug } from "../../support/hosts";
import type { Kubectl } from "../../support/kubectl";
import { Project } from "../../support/project";

describe("changes to three control planes that stop halfway", function () {
    this.timeout(1_800_000);
    let project: Project;
    let kubectl: Kubectl;
    const controlPlane: Record<string, unknown> = { count: 3, drainTimeoutSeconds: 60 };
    const stack = { kubernetesVersion: "1.34.3", infrastructure: { local: {} }, controlPlane };
    const planes = (...numbers: number[]) => numbers.map((number) => `control-plane-${number}`);

    /** Leaves on this node, and on no other, a pod that no drain can evict. */
    async function block(nodeName: string) {
        await kubectl.run("delete", "pod", "stubborn", "--ignore-not-found");
        await kubectl.startPod("stubborn", { nodeName });
    }

    before(async () => {
        project = await Project.create();
        project.writeStack({ ...stack, kubernetesVersion: "1.33.4" });
        await project.up();
        kubectl = await project.kubectl();
        await kubectl.run("create", "pdb", "stubborn", "--selector", "app=stubborn", "--min-available", "1");
        // As a pod of the user's would, with an etcd of its own.
        await onHost(
            "control-plane-1",
            `systemd-run unshare --net bash -c 'exec -a "etcd --data-dir=/etc/kubernetes/x" sleep 1d'`,
        );
    });
    after(() => project.dispose());

    it("refuses to go back from an upgrade that no node has finished", async () => {
        await block("control-plane-1");
        project.writeStack(stack);
        assert.match(await project.failedUp(), /pods of control-plane-1 to leave/);
        project.writeStack({ ...stack, kubernetesVersion: "1.33.4" });
        assert.match(await project.failedUp(), /cannot go back to 1\.33\.4: an API server runs 1\.34\.3/);
    });

    it("finishes the upgrade once a control plane that died in it is retired", async () => {
        await block("control-plane-2");
        project.writeStack(stack);
        assert.match(await project.failedUp(), /pods of control-plane-2 to leave/);
        await kubectl.run("delete", "pod", "stubborn");
        await pullThePlug("control-plane-2");

        controlPlane.retired = planes(2);
        project.writeStack(stack);
        await project.up();
        assert.deepEqual(await etcdMembers("control-plane-1"), planes(1, 3, 4));
        assert.deepEqual(
            (await kubectl.get("nodes")).items.map(({ status }) => status.nodeInfo.kubeletVersion.slice(1, 7)),
            Array(3).fill("1.34.3"),
        );
    });

    it("does not take two members for three when a shrink is taken back", async () => {
        const { members } = JSON.parse(await etcdctl("control-plane-1", "member list -w json"));
        const [dismissed, blocked] = members.map(({ name }) => name).filter((name) => name !== "control-plane-1");
        await block(blocked);
        project.writeStack({ ...stack, controlPlane: { ...controlPlane, count: 1 } });
        assert.match(await project.failedUp(), new RegExp(`pods of ${blocked} to leave`));

        project.writeStack(stack);
        assert.match(await project.failedUp(), new RegExp(`took ${dismissed} out of etcd`));
        controlPlane.retired = [...planes(2), dismissed];
        project.writeStack(stack);
        await project.up();
        assert.deepEqual(await etcdMembers("control-plane-1"), ["control-plane-1", blocked, "control-plane-5"]);
        assert.deepEqual(await project.preview(), []);
    });
});

describe("an upgrade of the only control plane, whose new kubelet refuses a setting", () => {
    let project: Project;
    const stackOf = (kubernetesVersion: string, kubelet = {}) => ({
        kubernetesVersion,
        infrastructure: { local: {} },
        controlPlane: { kubelet },
    });
    before(async () => (project = await Project.create()));
    after(() => project.dispose());

    it("keeps the API, and finishes once the setting is gone", async () => {
        project.writeStack(stackOf("1.33.4"));
        await project.up();
        const kubectl = await project.kubectl();
        const version = async () => (await kubectl.get("node", "control-plane-1")).status.nodeInfo.kubeletVersion;

        project.writeStack(stackOf("1.34.3", { featureGates: { LongGone: true } }));
        assert.match(
            await project.failedUp(),
            /new kubelet did not become healthy[^]*LongGone[^]*previous settings again/,
        );
        assert.match(await waitFor("the API", 60, version), /^v1\.33/);

        project.writeStack(stackOf("1.34.3"));
        await project.up();
        assert.match(await version(), /^v1\.34/);
    });
});
