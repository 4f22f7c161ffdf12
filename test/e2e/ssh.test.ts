import assert from "node:assert/strict";
import { waitFor } from "../../components/engine/wait";
import { ETCD_VERSION, findHost, restartHost } from "../../components/infrastructure/local/hosts";
import { onHost, pullThePlug } from "../support/hosts";
import type { Kubectl } from "../support/kubectl";
import { type Mirror, startMirror } from "../support/mirror";
import { Project } from "../support/project";
import { assertUnchanged, type ExistingHost, ExistingHosts, fingerprint, newKeyPair, USER } from "../support/ssh-hosts";

describe("a cluster on existing hosts, through a bastion", () => {
    const site = new ExistingHosts();
    const found: Record<string, string[]> = {};
    let project: Project;
    let mirror: Mirror;
    let kubectl: Kubectl;
    let alpha: ExistingHost, beta: ExistingHost, gamma: ExistingHost;
    let bastions: { host: string; hostKey: string }[];
    let stack;

    const write = (ssh: object = {}, rest: object = {}) =>
        project.writeStack({ ...stack, ...rest, infrastructure: { ssh: { ...stack.infrastructure.ssh, ...ssh } } });
    const setKey = (key: string) => project.pulumi("config", "set", "--secret", "sshKey", "--", key);
    const assertAsFound = async (...hosts: ExistingHost[]) => {
        for (const { name } of hosts) await assertUnchanged(name, found[name]);
    };

    before(async () => {
        await site.start();
        [project, mirror, alpha, beta, gamma, ...bastions] = await Promise.all([
            Project.create(),
            startMirror(site.machineAddress),
            site.add("alpha"),
            site.add("beta", { image: "bare" }),
            site.add("gamma"),
            site.addBastion(0),
            site.addBastion(1),
        ]);
        await setKey(site.key.private);
        await onHost("beta", "echo mine >/etc/motd; mkdir /srv/volume; echo precious >/srv/volume/data");
        for (const { name } of [alpha, beta, gamma]) found[name] = await fingerprint(name);

        const { kubernetes, ...versions } = mirror.versions;
        const hosts = { "control-plane-1": alpha.entry, "general-1": beta.entry, "batch-1": gamma.entry };
        stack = {
            kubernetesVersion: kubernetes.at(-1),
            infrastructure: { ssh: { user: USER, privateKey: { $secret: "sshKey" }, bastion: bastions[0], hosts } },
            network: { cni: "none" },
            controlPlane: { etcd: { version: ETCD_VERSION }, files: alpha.podNetwork },
            pools: { general: { count: 1, files: beta.podNetwork }, batch: { count: 1, files: gamma.podNetwork } },
            nodes: {
                mirrors: { files: mirror.url },
                versions,
                files: { "/etc/motd": { content: "a node" } },
                metadataAddresses: ["10.88.0.254"],
            },
        };
    });

    after(async () => {
        await mirror?.close();
        await site.stop();
        if (project) project.env.PULUMI_KUBEADM_ABANDON_HOSTS = "true";
        await project?.dispose();
    });

    it("refuses a bastion with another host key", async () => {
        write({ bastion: { ...bastions[0], hostKey: bastions[1].hostKey } });
        assert.match(await project.failedUp(), /10\.88\.0\.200:22 presented a host key other than the pinned one/);
    });

    it("names every unfit host, and changes none", async () => {
        await onHost("gamma", "touch /etc/kubernetes/kubelet.conf");
        const impostor = { ...beta.entry, hostKey: bastions[1].hostKey };
        write({ hosts: { ...stack.infrastructure.ssh.hosts, "general-1": impostor } });
        const output = await project.failedUp();
        assert.match(output, /general-1: .* presented a host key other than the pinned one/);
        assert.match(output, /batch-1: it belongs to another Kubernetes cluster/);
        await onHost("gamma", "rm /etc/kubernetes/kubelet.conf");
        await assertAsFound(alpha, beta, gamma);
    });

    it("comes up, and leaves the hosts' accounts and keys alone", async () => {
        write();
        await project.up();
        kubectl = await project.kubectl();
        await waitFor("three Ready nodes", 180, async () => assert.equal((await kubectl.readyNodes()).length, 3));
        await kubectl.startPod("web", { nodeName: "general-1" });
        assert.equal(await onHost("beta", "cat /etc/motd; id ops 2>/dev/null || true"), "a node");
        assert.equal(await onHost("beta", "cat /etc/ssh/*_key.pub"), beta.entry.hostKey);
    });

    it("previews nothing when hosts and pools are reordered", async () => {
        const reversed = (map: object) => Object.fromEntries(Object.entries(map).reverse());
        write({ hosts: reversed(stack.infrastructure.ssh.hosts) }, { pools: reversed(stack.pools) });
        assert.deepEqual(await project.preview(), []);
    });

    it("refuses at preview to move a host to another node", async () => {
        const hosts = { "control-plane-1": alpha.entry, "general-1": beta.entry, "general-2": gamma.entry };
        write({ hosts }, { pools: { general: { count: 2 } } });
        assert.match(await project.failure("preview"), /The host of batch-1 cannot become general-2 in one step/);
    });

    it("takes a new key and bastion without running anything on a node", async () => {
        const key = newKeyPair();
        for (const name of ["alpha", "beta", "gamma", "bastion-1"]) {
            await onHost(name, `echo '${key.public}' >~${USER}/.ssh/authorized_keys`);
        }
        const sum = await onHost("alpha", `cd /; cksum home/${USER}/.ssh/authorized_keys`);
        const path = sum.split(" ").at(-1);
        for (const name in found) found[name] = found[name].map((line) => (line.endsWith(` ${path}`) ? sum : line));
        await pullThePlug("bastion-0");
        // The steps that have run, but for those of the node's own timers.
        const steps = "grep '^--- ' /var/log/pulumi-kubeadm.log | grep -v -e renew-certificates -e back-up";
        const logs = () => Promise.all(["alpha", "beta"].map((name) => onHost(name, steps)));
        const before = await logs();

        await setKey(key.private);
        stack.infrastructure.ssh.bastion = bastions[1];
        write();
        assert.deepEqual(
            (await project.up()).filter((change) => !change.startsWith("update ")),
            [],
        );
        assert.deepEqual(await logs(), before);
        for (const secret of [key.private, site.key.private]) {
            assert.ok(!(project.storedState() + project.transcript).includes(secret.split("\n")[3]));
        }
    });

    it("gives a removed host back as it was, so that it can be another node", async () => {
        stack.pools.batch.count = 0;
        write();
        const changes = await project.up();
        assert.ok(changes.indexOf("delete Member test-batch-1") < changes.indexOf("delete SshHost test-batch-1"));
        assert.deepEqual(
            changes.filter((change) => /general|control-plane/.test(change)),
            [],
        );
        await assertAsFound(gamma);

        stack.infrastructure.ssh.hosts = {
            "control-plane-1": alpha.entry,
            "general-1": beta.entry,
            "spare-1": gamma.entry,
        };
        stack.pools.spare = { count: 1, files: gamma.podNetwork };
        write();
        await project.up();
        await waitFor("spare-1", 180, async () =>
            assert.deepEqual(await kubectl.readyNodes(), ["control-plane-1", "general-1", "spare-1"]),
        );
    });

    it("is destroyed despite a dead host, and leaves the others clean and their volumes whole", async () => {
        const volume = "/var/lib/kubelet/pods/0/volumes/a\\ b";
        await onHost("beta", `mkdir -p ${volume}; mount --bind /srv/volume ${volume}`);
        await pullThePlug("gamma");
        await project.destroy();
        assert.match(project.transcript, /spare-1 was not reset/);
        assert.deepEqual(await project.resources(), []);
        await assertAsFound(alpha, beta);
    });

    it("lets a host that was dead be reset by hand", async () => {
        await restartHost(await findHost("gamma"));
        await waitFor("its kubelet", 180, () => onHost("gamma", "systemctl is-active kubelet"));
        await onHost("gamma", "pulumi-kubeadm-reset");
        // The reboot emptied its firewall.
        found.gamma = found.gamma.filter((line) => !line.startsWith("-A INPUT"));
        await assertAsFound(gamma);
    });
});
