import assert from "node:assert/strict";
import { waitFor } from "../../../components/engine/wait";
import { findHost, restartHost } from "../../../components/infrastructure/local/hosts";
import { etcdMembers, onHost, pullThePlug } from "../../support/hosts";
import type { Kubectl } from "../../support/kubectl";
import { Project } from "../../support/project";
import { deployService, underTraffic } from "../../support/traffic";

describe("a cluster's later life, under traffic", function () {
    this.timeout(1_800_000);
    let project: Project;
    let kubectl: Kubectl;
    let identity: string;
    const controlPlane: Record<string, unknown> = { count: 1 };
    const general: Record<string, unknown> = { count: 2 };
    const stack = { kubernetesVersion: "1.33.4", infrastructure: { local: {} }, controlPlane, pools: { general } };

    const up = () => {
        project.writeStack(stack);
        return underTraffic(project, () => project.up());
    };
    const planes = (...numbers: number[]) => numbers.map((number) => `control-plane-${number}`);
    const identityNow = async () => (await kubectl.get("namespace", "kube-system")).metadata.uid;
    const updatedMembers = (changes: string[]) =>
        changes.flatMap((change) => /^update Member test-(.*)/.exec(change)?.[1] ?? []);

    before(async () => {
        project = await Project.create();
        project.writeStack(stack);
        await project.up();
        kubectl = await project.kubectl();
        identity = await identityNow();
        await deployService(kubectl);
    });
    after(() => project.dispose());

    it("grows from 1 control plane to 3", async () => {
        controlPlane.count = 3;
        assert.deepEqual(updatedMembers(await up()), []);
        assert.deepEqual(await etcdMembers("control-plane-1"), planes(1, 2, 3));
    });

    it("upgrades a minor version: a snapshot, control planes in turn, workers, then kube-proxy", async () => {
        stack.kubernetesVersion = "1.34.3";
        const changes = await up();
        assert.deepEqual(
            changes.filter((change) => !change.startsWith("update ")),
            [],
        );
        assert.deepEqual(updatedMembers(changes).slice(0, 3), planes(1, 2, 3));
        assert.match(await onHost("control-plane-1", "ls /var/backups/pulumi-kubeadm"), /^etcd-.*\.db\.gz/);

        const nodes = (await kubectl.get("nodes")).items;
        assert.deepEqual(
            nodes.map(({ spec, status }) => [status.nodeInfo.kubeletVersion.slice(0, 7), spec.unschedulable]),
            Array(5).fill(["v1.34.3", undefined]),
        );
        await kubectl.run("-n", "kube-system", "rollout", "status", "daemonset/kube-proxy", "--timeout=300s");
        const images = await kubectl.run(
            "-n",
            "kube-system",
            "get",
            "pods",
            "-o",
            "jsonpath={..spec.containers[*].image}",
        );
        assert.doesNotMatch(images, /1\.33/);
        assert.deepEqual(await project.preview(), []);
    });

    it("brings new flags, API names and kubelet settings to live nodes", async () => {
        controlPlane.apiServer = { names: ["api.example.org"], args: { "max-requests-inflight": "444" } };
        general.kubelet = { maxPods: 66 };
        await up();
        for (const name of planes(1, 2, 3))
            assert.match(await onHost(name, "pgrep -a kube-apiserver"), /max-requests-inflight=444/);
        await kubectl.run("--tls-server-name", "api.example.org", "get", "--raw", "/readyz");
        await waitFor("the kubelet's status", 60, async () =>
            assert.equal((await kubectl.get("node", "general-2")).status.capacity.pods, "66"),
        );
    });

    it("undoes a flag that breaks the first API server, and leaves the others alone", async () => {
        const otherPid = await onHost("control-plane-2", "pgrep kube-apiserver");
        project.writeStack({
            ...stack,
            controlPlane: { ...controlPlane, apiServer: { args: { "no-such-flag": "1" } } },
        });
        const output = await underTraffic(project, () => project.failedUp());
        assert.match(output, /On control-plane-1 [^]*unknown flag: --no-such-flag[^]*previous settings again/);
        assert.equal(await onHost("control-plane-2", "pgrep kube-apiserver"), otherPid);
        assert.match(await onHost("control-plane-1", "pgrep -a kube-apiserver"), /max-requests-inflight=444/);
    });

    it("reboots every node in turn", async () => {
        const kubelets = () =>
            Promise.all([...planes(1, 3), "general-1"].map((name) => onHost(name, "pgrep -x containerd")));
        const before = await kubelets();
        controlPlane.reboot = general.reboot = "2027-01";
        await up();
        assert.deepEqual(
            (await kubelets()).filter((pid, index) => pid === before[index]),
            [],
        );
        assert.equal((await kubectl.readyNodes()).length, 5);
    });

    it("replaces a pool, new before old", async () => {
        general.generation = 2;
        const members = (await up())
            .filter((change) => change.includes(" Member "))
            .map((change) => change.split(" ")[0]);
        assert.deepEqual(members, ["create", "create", "delete", "delete"]);
        assert.deepEqual((await kubectl.readyNodes()).slice(3), ["general-2001", "general-2002"]);
    });

    it("refuses to shrink onto a dead control plane, or to replace a majority of machines", async () => {
        await underTraffic(project, async () => {
            await pullThePlug("control-plane-1");
            project.writeStack({ ...stack, controlPlane: { ...controlPlane, count: 1 } });
            assert.match(await project.failedUp(), /No control plane was removed.*quorum/);
        });
        assert.deepEqual(await etcdMembers("control-plane-2"), planes(1, 2, 3));

        project.writeStack(stack);
        const hosts = (await project.resources()).filter(({ urn }) => /LocalHost::test-control-plane-[23]$/.test(urn));
        assert.match(
            await project.failure("preview", ...hosts.flatMap(({ urn }) => ["--replace", urn])),
            /would lose etcd's quorum/,
        );
    });

    it("replaces the dead first control plane, and stays the same cluster", async () => {
        controlPlane.retired = planes(1);
        await up();
        assert.deepEqual(await etcdMembers("control-plane-4"), planes(2, 3, 4));
        assert.deepEqual((await kubectl.readyNodes()).slice(0, 3), planes(2, 3, 4));
        assert.equal(await identityNow(), identity);
    });

    it("drains a control plane before `--replace` ends its machine, and keeps 3 members of etcd", async () => {
        const { urn } = (await project.resources()).find(({ urn }) => urn.endsWith("LocalHost::test-control-plane-3"));
        let changes: string[];
        await underTraffic(project, async () => (changes = await project.up("--replace", urn)));
        assert.deepEqual(
            changes
                .filter((change) => /^(delete|create)-\S+ (Member|LocalHost) /.test(change))
                .map((change) => change.split(" ", 2).join(" ")),
            [
                "delete-replaced Member",
                "delete-replaced LocalHost",
                "create-replacement LocalHost",
                "create-replacement Member",
            ],
        );
        assert.deepEqual(await etcdMembers("control-plane-2"), planes(2, 3, 4));
    });

    it("shrinks from 3 control planes to 1", async () => {
        controlPlane.count = 1;
        await up();
        assert.deepEqual(await etcdMembers("control-plane-2"), planes(2));
        assert.equal((await kubectl.get("nodes")).items.length, 3);
        assert.deepEqual(await project.preview(), []);
    });

    it("has a host come back Ready after its power was cut", async () => {
        const host = await findHost("control-plane-2");
        await pullThePlug(host.hostname);
        await restartHost(host);
        await waitFor("the cluster", 300, () =>
            kubectl.run("get", "--raw", "/api/v1/nodes/control-plane-2/proxy/healthz"),
        );
        assert.equal((await kubectl.readyNodes()).length, 3);
        assert.equal(await identityNow(), identity);
    });
});
