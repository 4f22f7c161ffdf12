import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { waitFor } from "../../../components/engine/wait";
import { ETCD_VERSION, findHost, restartHost, startBalancer } from "../../../components/infrastructure/local/hosts";
import { onHost, pullThePlug } from "../../support/hosts";
import type { Kubectl } from "../../support/kubectl";
import { Project } from "../../support/project";
import { run } from "../../support/run";
import {
    assertUnchanged,
    type ExistingHost,
    ExistingHosts,
    fingerprint,
    newKeyPair,
    USER,
} from "../../support/ssh-hosts";

const PROGRAM = `
const { Cluster, Machine } = require("pulumi-kubeadm");
const { SshInfrastructure } = require("pulumi-kubeadm/ssh");
const { ssh, cluster, machine } = require("./args.json");
const infrastructure = new SshInfrastructure("test", ssh);
exports.kubeconfig = new Cluster("test", { ...cluster, infrastructure }).kubeconfig;
if (machine) new Machine("store", { ...machine, infrastructure });`;

describe("existing hosts behind the user's load balancer, with an SSH agent and without a bastion", () => {
    const site = new ExistingHosts();
    const admin = newKeyPair();
    let agent: ReturnType<typeof spawn>;
    let project: Project;
    let kubectl: Kubectl;
    let alpha: ExistingHost, beta: ExistingHost, store: ExistingHost;
    let found: string[];
    let args;

    const write = (to = project) => to.write("args.json", JSON.stringify(args));
    const up = () => (write(), project.up());
    const failedUp = () => (write(), project.failedUp());
    const nodes = async () => (await kubectl.get("nodes")).items.map((node) => node.metadata.name);
    const openSsh = (name: string) => onHost(name, "iptables -F INPUT");

    before(async () => {
        await site.start();
        project = await Project.create(PROGRAM);
        [alpha, beta, store] = await Promise.all(["alpha", "beta", "store"].map((name) => site.add(name)));
        for (const name of ["alpha", "beta", "store"]) await openSsh(name);
        await onHost(
            "alpha",
            "systemctl enable --now containerd; mkdir -p /etc/containerd; echo 'version = 2' >/etc/containerd/config.toml",
        );
        found = await fingerprint("alpha");
        const balancer = await startBalancer({ network: site.network, port: 8443, backends: [alpha.entry] });

        project.env.SSH_AUTH_SOCK = project.path("agent");
        agent = spawn("ssh-agent", ["-D", "-a", project.env.SSH_AUTH_SOCK], { stdio: "ignore" });
        await waitFor("the agent", 30, async () => assert.ok(existsSync(project.env.SSH_AUTH_SOCK)));
        await run("ssh-add", ["-"], { env: project.env, input: site.key.private });

        args = {
            ssh: {
                user: USER,
                endpoint: { host: balancer.address, port: balancer.port },
                hosts: { "control-plane-1": alpha.entry, "general-1": beta.entry, store: store.entry },
            },
            cluster: {
                kubernetesVersion: "1.34.3",
                network: { cni: "none" },
                controlPlane: {
                    etcd: { version: ETCD_VERSION },
                    controllerManager: { args: { "node-monitor-grace-period": "30s" } },
                },
                pools: { general: { count: 1 } },
                nodes: { adminUser: { name: USER, sshKeys: [admin.public] }, metadataAddresses: ["10.88.0.254"] },
            },
            machine: { files: { "/etc/exports": { content: "/srv" } } },
        };
    });

    after(async () => {
        await site.stop();
        if (project) project.env.PULUMI_KUBEADM_ABANDON_HOSTS = "true";
        await project?.dispose();
        agent?.kill();
    });

    it("come up, beside a Machine that is no node", async () => {
        await up();
        kubectl = await project.kubectl();
        assert.deepEqual(await nodes(), ["control-plane-1", "general-1"]);
        assert.equal(await onHost("store", "cat /etc/exports"), "/srv");
        assert.ok((await onHost("alpha", `cat ~${USER}/.ssh/authorized_keys`)).includes(admin.public));
    });

    it("are refused to another stack, whose destroy leaves them alone", async () => {
        const other = await Project.create(PROGRAM);
        other.env.SSH_AUTH_SOCK = project.env.SSH_AUTH_SOCK;
        other.write("args.json", JSON.stringify({ ...args, machine: undefined }));
        const output = await other.failedUp();
        await other.dispose();
        assert.match(output, /general-1: it is already node general-1 of cluster [-0-9a-f]{36}/);
        assert.equal((await nodes()).length, 2);
    });

    it("cannot get another address, or be swapped for another machine", async () => {
        const { hosts } = args.ssh;
        hosts["general-1"] = { ...beta.entry, address: "10.88.0.99" };
        write();
        assert.match(await project.failure("preview"), /The address of general-1 cannot change/);

        const { entry } = await site.add("stranger", { image: "bare" });
        await openSsh("stranger");
        hosts["general-1"] = { ...beta.entry, host: entry.address, hostKey: entry.hostKey };
        assert.match(await failedUp(), /is not the one that was general-1/);
        hosts["general-1"] = beta.entry;
    });

    it("can change their host key", async () => {
        const key = "/etc/ssh/ssh_host_ed25519_key";
        const rotate = `rm ${key}*; ssh-keygen -q -t ed25519 -N '' -f ${key}; systemctl restart ssh; cat ${key}.pub`;
        beta.entry.hostKey = await onHost("beta", rotate);
        assert.deepEqual(
            (await up()).filter((change) => !change.startsWith("update ")),
            [],
        );
    });

    it("lose a dead worker, and take it again only once it is reset", async () => {
        await pullThePlug("beta");
        args.cluster.pools.general.count = 0;
        await up();
        assert.match(project.transcript, /general-1 was not reset/);
        assert.deepEqual(await nodes(), ["control-plane-1"]);

        await restartHost(await findHost("beta"));
        await waitFor("its sshd", 180, () => onHost("beta", "systemctl is-active ssh"));
        args.cluster.pools.general.count = 1;
        assert.match(await failedUp(), /it still holds an earlier general-1/);
        await onHost("beta", "pulumi-kubeadm-reset");
        await kubectl.run("delete", "node", "general-1", "--ignore-not-found");
        await up();
        assert.deepEqual(await nodes(), ["control-plane-1", "general-1"]);
    });

    it("take a backup back onto the same control plane, once it is reset", async () => {
        await kubectl.run("create", "secret", "generic", "precious", "--from-literal", "key=value");
        const newest = "systemctl start pulumi-kubeadm@back-up; ls /var/backups/pulumi-kubeadm/*.gz | tail -n 1";
        project.write("backup.db.gz", Buffer.from(await onHost("alpha", `base64 "$(${newest})"`), "base64"));
        await onHost("alpha", "pulumi-kubeadm-reset");

        await project.refresh();
        args.cluster.controlPlane.restore = { file: "backup.db.gz" };
        await up();
        assert.equal(atob((await kubectl.get("secret", "precious")).data.key), "value");
        assert.deepEqual(await nodes(), ["control-plane-1", "general-1"]);
        assert.deepEqual(await project.preview("--refresh"), []);
    });

    it("stop a destroy that cannot log in, which the next one finishes", async () => {
        await run("ssh-add", ["-D"], { env: project.env });
        assert.match(await project.failure("destroy", "--yes", "--skip-preview"), /Could not reset control-plane-1/);
        await run("ssh-add", ["-"], { env: project.env, input: site.key.private });
        await project.destroy();
        await assertUnchanged("alpha", found);
    });
});
