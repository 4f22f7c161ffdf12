// A cluster on machines that exist already, behind a bastion. Your SSH agent logs in.
import { Cluster } from "pulumi-kubeadm";
import { SshInfrastructure } from "pulumi-kubeadm/ssh";

// Put in your own addresses and keys. Each key is in /etc/ssh/ssh_host_ed25519_key.pub on its machine.
const hostKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample";
const infrastructure = new SshInfrastructure("rack", {
    user: "ubuntu",
    bastion: { host: "bastion.example.org", hostKey: `${hostKey}0` },
    endpoint: { host: "k8s.example.org" },
    hosts: {
        "control-plane-1": { address: "192.0.2.11", hostKey: `${hostKey}1` },
        "general-1": { address: "192.0.2.21", hostKey: `${hostKey}2` },
        "storage-1": { address: "192.0.2.31", hostKey: `${hostKey}3` },
    },
});

const cluster = new Cluster("rack", {
    kubernetesVersion: "1.36.5",
    infrastructure,
    pools: {
        general: { count: 1 },
        storage: { count: 1, taints: ["storage:NoSchedule"], packages: ["nfs-common"] },
    },
});

export const kubeconfig = cluster.kubeconfig;
