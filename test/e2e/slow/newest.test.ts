import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { startBalancer } from "../../../components/infrastructure/local/hosts";
import { etcdctl, etcdMembers, onHost, pullThePlug } from "../../support/hosts";
import type { Kubectl } from "../../support/kubectl";
import { BuiltRelease } from "../../support/newest";
import { Project } from "../../support/project";
import { ExistingHosts, USER } from "../../support/ssh-hosts";
import { deployService, underTraffic } from "../../support/traffic";

const PLANES = ["control-plane-1", "control-plane-2", "control-plane-3"];

describe("Kubernetes 1.36 and 1.37 with their own etcd, on existing hosts", function () {
    this.timeout(1_800_000);
    const site = new ExistingHosts();
    const hosts = {};
    const controlPlane: Record<string, unknown> = { count: 3 };
    let project: Project, kubectl: Kubectl, releases: BuiltRelease[], stack;

    async function addHost(name: string) {
        const { entry, podNetwork } = await site.add(name, { balanced: name.startsWith("control-plane") });
        for (const [path, { content }] of Object.entries(podNetwork))
            await onHost(name, `install -D /dev/stdin ${path} <<<'${content}'`);
        for (const release of releases) await release.installOn(name);
        hosts[name] = entry;
    }
    const etcdVersion = async (name: string) =>
        JSON.parse(await etcdctl(name, "endpoint status -w json"))[0].Status.version;

    before(async () => {
        await site.start();
        project = await Project.create();
        releases = await Promise.all(["1.36.3", "1.37.2"].map((version) => BuiltRelease.pack(version, project.folder)));
        const { address } = await startBalancer({ network: site.network });
        const bastion = await site.addBastion(0);
        await Promise.all([...PLANES, "general-1", "general-2"].map(addHost));
        await project.pulumi("config", "set", "--secret", "sshKey", "--", site.key.private);
        const ssh = { user: USER, privateKey: { $secret: "sshKey" }, bastion, hosts, endpoint: { host: address } };
        stack = { infrastructure: { ssh }, network: { cni: "none" }, controlPlane, pools: { general: { count: 2 } } };
    });

    after(async () => {
        await site.stop();
        rmSync(project.folder, { recursive: true });
    });

    it("builds 3 control planes and 2 workers on 1.36", async () => {
        project.writeStack({ ...stack, kubernetesVersion: releases[0].version });
        await project.up();
        kubectl = await project.kubectl();
        await deployService(kubectl);
        await kubectl.run("logs", "deployment/web");
        await kubectl.run("create", "secret", "generic", "precious", "--from-literal", "key=value");
        assert.deepEqual(await etcdMembers(PLANES[0]), PLANES);
        assert.match(await etcdVersion(PLANES[0]), /^3\.6\./);
    });

    it("upgrades to 1.37, and etcd to 3.7, under traffic", async () => {
        stack.kubernetesVersion = releases[1].version;
        project.writeStack(stack);
        await underTraffic(project, () => project.up());
        assert.deepEqual(
            (await kubectl.get("nodes")).items.map(({ status }) => status.nodeInfo.kubeletVersion),
            Array(5).fill(`v${stack.kubernetesVersion}`),
        );
        for (const name of PLANES) assert.match(await etcdVersion(name), /^3\.7\./);
        await kubectl.run("-nkube-system", "rollout", "status", "daemonset/kube-proxy", "--timeout=300s");
        assert.doesNotMatch(await kubectl.run("-nkube-system", "get", "pods", "-o", "jsonpath={..image}"), /1\.36/);
        assert.deepEqual(await project.preview(), []);
    });

    it("restores a backup onto a new host, after the loss of every control plane", async () => {
        const newest = "systemctl start pulumi-kubeadm@back-up; ls /var/backups/pulumi-kubeadm/*.gz | tail -n 1";
        project.write("backup.db.gz", Buffer.from(await onHost(PLANES[0], `base64 "$(${newest})"`), "base64"));
        for (const name of PLANES) await pullThePlug(name);
        await addHost("control-plane-2001");
        Object.assign(controlPlane, { count: 1, generation: 2, restore: { file: "backup.db.gz" } });
        project.writeStack(stack);
        project.env.PULUMI_KUBEADM_ABANDON_HOSTS = "true";
        await project.up();
        assert.equal(atob((await kubectl.get("secret", "precious")).data.key), "value");
        assert.deepEqual(await etcdMembers("control-plane-2001"), ["control-plane-2001"]);
    });
});
