// The baseline: kubeadm with its defaults, over OpenSSH, one host after another.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { waitFor } from "../components/engine/wait";
import { cniConfig } from "../components/infrastructure/local/cni";
import * as local from "../components/infrastructure/local/hosts";
import { nodeScript } from "../components/node/job";
import { toYaml } from "../components/node/yaml";
import { run } from "../test/support/run";
import { KUBERNETES_VERSION, type Shape, stopwatch } from "./measure";

const POD_CIDR = "10.244.0.0/16";
const KUBECTL = "kubectl --kubeconfig /etc/kubernetes/admin.conf";

/** Seconds from the start of the hosts until every node is Ready. */
export async function byTheBook({ controlPlanes, workers }: Shape): Promise<number> {
    const folder = mkdtempSync(join(tmpdir(), "by-the-book-"));
    const key = join(folder, "id");
    await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    const userData = `#cloud-config\n${toYaml({
        ssh_genkeytypes: ["ed25519"],
        users: [
            { name: "ops", sudo: "ALL=(ALL) NOPASSWD:ALL", ssh_authorized_keys: [readFileSync(`${key}.pub`, "utf8")] },
        ],
    })}`;
    const options = ["BatchMode=yes", "StrictHostKeyChecking=accept-new", `UserKnownHostsFile=${folder}/known_hosts`];
    const ssh = ({ address }: local.Host, script: string) =>
        run(
            "ssh",
            ["-F", "none", "-i", key, ...options.map((option) => `-o${option}`), `ops@${address}`, "sudo bash -e"],
            { input: script },
        );

    const { name: network } = await local.createNetwork({ name: `by-the-book-${process.pid}`, cidr: "10.77.0.0/24" });
    try {
        const endpoint = await local.startBalancer({ network });
        const elapsed = stopwatch();
        const hosts = await Promise.all(
            Array.from({ length: controlPlanes + workers }, async (_, index) => {
                const balanced = index < controlPlanes;
                const host = await local.startHost({
                    network,
                    name: `host-${index}`,
                    userData,
                    balanced,
                    podCidr: POD_CIDR,
                });
                await waitFor("SSH", 120, () => ssh(host, "true"));
                await ssh(host, installPackages(host));
                return host;
            }),
        );

        const [first, ...others] = hosts;
        const upload = controlPlanes > 1 ? "--upload-certs" : "";
        const config = file("/etc/kubeadm.yaml", initConfig(`${endpoint.address}:${endpoint.port}`));
        const printed = await ssh(first, `${config}\nkubeadm init ${upload} --config /etc/kubeadm.yaml`);
        const joins = printed.replaceAll("\\\n", "").match(/kubeadm join .*/g);
        for (const [index, host] of others.entries())
            await ssh(host, index + 1 < controlPlanes ? joins[0] : joins.at(-1));
        await ssh(first, `${KUBECTL} wait --for=condition=Ready nodes --all --timeout=300s`);
        return elapsed();
    } finally {
        await local.removeNetwork(network);
        rmSync(folder, { recursive: true });
    }
}

function file(path: string, content: string): string {
    return `install -D -m 644 /dev/stdin ${path} <<'END'\n${content}\nEND`;
}

/** What the packages and a pod network would leave on a host. The programs themselves are in the image. */
function installPackages({ podRange }: local.Host): string {
    const kubeletUnit = nodeScript("units", "kubelet.service").replace(/^ExecStartPre.*/m, "");
    return `
ln -s /opt/kubernetes/${KUBERNETES_VERSION}/kube{adm,let,ctl} /usr/local/bin
${file("/etc/systemd/system/kubelet.service", kubeletUnit)}
${file("/etc/cni/net.d/10-bridge.conflist", cniConfig(podRange))}
install -D -m 644 /dev/stdin /etc/containerd/config.toml <<END
version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "$(kubeadm config images list --kubernetes-version ${KUBERNETES_VERSION} | grep pause)"
  restrict_oom_score_adj = true
  disable_apparmor = true
  containerd.runtimes.runc = { runtime_type = "io.containerd.runc.v2", options.SystemdCgroup = true }
END
sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1
systemctl daemon-reload
systemctl start containerd`;
}

/** Only what these hosts cannot do without. */
function initConfig(controlPlaneEndpoint: string): string {
    return toYaml(
        {
            apiVersion: "kubeadm.k8s.io/v1beta4",
            kind: "ClusterConfiguration",
            kubernetesVersion: KUBERNETES_VERSION,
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
