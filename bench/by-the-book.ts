// The baseline: kubeadm with its defaults, over OpenSSH, one host after another.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { waitFor } from "../components/engine/wait";
import { cniConfig } from "../components/infrastructure/local/cni";
import * as local from "../components/infrastructure/local/hosts";
import { nodeScript } from "../components/node/job";
import { toYaml } from "../components/node/yaml";
import { run } from "../test/support/run";
import { type Sample, type Shape, timed } from "./measure";

const POD_CIDR = "10.244.0.0/16";
const KUBECTL = "kubectl --kubeconfig /etc/kubernetes/admin.conf";

export class BookCluster {
    /** From the start of the hosts until every node was Ready. */
    creation: Sample;
    readonly #folder = mkdtempSync(join(tmpdir(), "by-the-book-"));
    readonly #key = join(this.#folder, "id");
    #hosts: local.Host[];

    static async use<T>(shape: Shape, version: string, work: (cluster: BookCluster) => Promise<T>): Promise<T> {
        const cluster = new BookCluster();
        const { name } = await local.createNetwork({ name: `by-the-book-${process.pid}`, cidr: "10.77.0.0/24" });
        try {
            await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", cluster.#key]);
            const { address, port } = await local.startBalancer({ network: name });
            cluster.creation = await timed(() => cluster.create(name, `${address}:${port}`, shape, version));
            return await work(cluster);
        } finally {
            await local.removeNetwork(name);
            rmSync(cluster.#folder, { recursive: true });
        }
    }

    /** kubeadm, a drain and the kubelet, on one host after another. */
    upgrade(version: string): Promise<Sample> {
        const [first] = this.#hosts;
        const programs = `/opt/kubernetes/${version}`;
        return timed(async () => {
            for (const host of this.#hosts) {
                const node = `node/${host.hostname}`;
                await this.ssh(host, `${programs}/kubeadm upgrade ${host === first ? `apply -y v${version}` : "node"}`);
                await this.ssh(first, `${KUBECTL} drain ${node} --ignore-daemonsets`);
                await this.ssh(host, `ln -sf ${programs}/kube{adm,let,ctl} /usr/local/bin; systemctl restart kubelet`);
                await waitFor(`${node} to be upgraded`, 300, async () => {
                    const [, status, , , running] = (
                        await this.ssh(first, `${KUBECTL} get ${node} --no-headers`)
                    ).split(/\s+/);
                    assert.ok(status.startsWith("Ready") && running.startsWith(`v${version}`));
                    await this.ssh(first, `${KUBECTL} uncordon ${node}`);
                });
            }
        });
    }

    private async create(network: string, endpoint: string, { controlPlanes, workers }: Shape, version: string) {
        const account = { name: "ops", sudo: "ALL=(ALL) NOPASSWD:ALL" };
        const users = [{ ...account, ssh_authorized_keys: [readFileSync(`${this.#key}.pub`, "utf8")] }];
        const request = { network, userData: `#cloud-config\n${toYaml({ users })}`, podCidr: POD_CIDR };
        this.#hosts = await Promise.all(
            Array.from({ length: controlPlanes + workers }, async (_, index) => {
                const balanced = index < controlPlanes;
                const host = await local.startHost({ ...request, name: `host-${index}`, balanced });
                await waitFor("SSH", 120, () => this.ssh(host, "true"));
                await this.ssh(host, installPackages(host, version));
                return host;
            }),
        );

        const [first, ...others] = this.#hosts;
        const upload = controlPlanes > 1 ? "--upload-certs" : "";
        const config = file("/etc/kubeadm.yaml", initConfig(endpoint, version));
        const printed = await this.ssh(first, `${config}\nkubeadm init ${upload} --config /etc/kubeadm.yaml`);
        const joins = printed.replaceAll("\\\n", "").match(/kubeadm join .*/g);
        for (const [index, host] of others.entries())
            await this.ssh(host, index + 1 < controlPlanes ? joins[0] : joins.at(-1));
        await this.ssh(first, `${KUBECTL} wait --for=condition=Ready nodes --all --timeout=300s`);
    }

    private ssh({ address }: local.Host, script: string) {
        const options = ["BatchMode=yes", "StrictHostKeyChecking=accept-new", `UserKnownHostsFile=${this.#key}.hosts`];
        const args = ["-F", "none", "-i", this.#key, ...options.map((option) => `-o${option}`)];
        return run("ssh", [...args, `ops@${address}`, "sudo bash -e"], { input: script });
    }
}

function file(path: string, content: string): string {
    return `install -D -m 644 /dev/stdin ${path} <<'END'\n${content}\nEND`;
}

/** What the packages and a pod network would leave on a host. The programs themselves are in the image. */
function installPackages({ podRange }: local.Host, version: string): string {
    const kubeletUnit = nodeScript("units", "kubelet.service").replace(/^ExecStartPre.*/m, "");
    return `
ln -s /opt/kubernetes/${version}/kube{adm,let,ctl} /usr/local/bin
${file("/etc/systemd/system/kubelet.service", kubeletUnit)}
${file("/etc/cni/net.d/10-bridge.conflist", cniConfig(podRange))}
install -D -m 644 /dev/stdin /etc/containerd/config.toml <<END
version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "$(kubeadm config images list --kubernetes-version ${version} | grep pause)"
  restrict_oom_score_adj = true
  disable_apparmor = true
  containerd.runtimes.runc = { runtime_type = "io.containerd.runc.v2", options.SystemdCgroup = true }
END
sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1
systemctl daemon-reload
systemctl start containerd`;
}

/** Only what these hosts cannot do without. */
function initConfig(controlPlaneEndpoint: string, kubernetesVersion: string): string {
    return toYaml(
        {
            apiVersion: "kubeadm.k8s.io/v1beta4",
            kind: "ClusterConfiguration",
            kubernetesVersion,
            controlPlaneEndpoint,
            networking: { podSubnet: POD_CIDR },
            etcd: { local: { imageTag: local.ETCD_VERSION } },
        },
        {
            apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
            kind: "KubeProxyConfiguration",
            conntrack: { maxPerCore: 0 },
        },
    );
}
