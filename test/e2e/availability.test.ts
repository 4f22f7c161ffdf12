import assert from "node:assert/strict";
import { waitFor } from "../../components/engine/wait";
import { findHost, listHosts } from "../../components/infrastructure/local/hosts";
import { etcdctl, pullThePlug } from "../support/hosts";
import { interruptUp } from "../support/interrupt";
import type { Kubectl } from "../support/kubectl";
import { Project } from "../support/project";

describe("three control planes", () => {
    let project: Project;
    let kubectl: Kubectl;
    const stack = {
        kubernetesVersion: "1.33.4",
        infrastructure: { local: {} },
        controlPlane: { count: 3 },
        pools: { general: { count: 1 } },
    };

    before(async () => {
        project = await Project.create();
        project.writeStack(stack);
    });
    after(() => project.dispose());

    it("come up although one run is interrupted and one is killed during kubeadm init", async () => {
        await interruptUp(project, "interrupt", /HostKey test-control-plane-1 creating/);
        await interruptUp(project, "kill", /Bootstrap test creating/, 2000);
        await project.up();

        kubectl = await project.kubectl();
        assert.deepEqual(await kubectl.readyNodes(), [
            "control-plane-1",
            "control-plane-2",
            "control-plane-3",
            "general-1",
        ]);
        assert.equal((await listHosts((await findHost("general-1")).network)).length, 4);
        const { members } = JSON.parse(await etcdctl("control-plane-1", "member list -w json"));
        assert.deepEqual(
            members.map((member) => member.isLearner ?? false),
            [false, false, false],
        );
        assert.deepEqual(await project.preview(), []);
    });

    it("keep the API writable when the first is lost", async () => {
        await kubectl.run("create", "configmap", "before");
        await pullThePlug("control-plane-1");
        await waitFor("a write", 60, () =>
            kubectl.run("label", "--request-timeout=5s", "--overwrite", "configmap", "before", "after=yes"),
        );
        assert.equal((await kubectl.get("configmap", "before")).metadata.labels.after, "yes");
    });

    it("still take a new worker then", async () => {
        project.writeStack({ ...stack, pools: { general: { count: 2 } } });
        await project.up();
        assert.ok((await kubectl.readyNodes()).includes("general-2"));
    });
});
