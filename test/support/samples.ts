import type { Infrastructure } from "../../components";
import type { BootSettings } from "../../components/node/cloud-init";
import type { ControlPlaneSettings } from "../../components/node/control-plane-components";
import type { Registration } from "../../components/node/kubeadm-config";

export const SSH_KEY =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDZSRpl0tN+7xVzOzxg0TPElMJir20D6mJq6WZ759AQk ops@example.org";

export const bootSettings: BootSettings = {
    hostname: "general-1",
    adminUser: { name: "ops", groups: ["adm"], sshKeys: [SSH_KEY] },
    managementPublicKey: SSH_KEY,
    bootKey: { privateKeyPem: "boot\nkey\n", publicKey: "ecdsa-sha2-nistp256 AAAA\n" },
};

export const registration: Registration = {
    name: "control-plane-1",
    address: "10.10.0.11",
    taints: [{ key: "example.org/batch", value: "true", effect: "NoSchedule" }],
    hasCloudController: true,
};

/** With every option in use. */
export const controlPlaneSettings: ControlPlaneSettings = {
    clusterName: "sample",
    kubernetesVersion: "1.34.3",
    failoverSeconds: 20,
    endpoint: "10.10.0.5:6443",
    network: {
        podCidr: "10.244.0.0/16",
        serviceCidr: "10.96.0.0/12",
        dnsDomain: "k8s.example.org",
        allocatePodCidrs: true,
    },
    hasCloudController: true,
    apiServer: {
        names: ["203.0.113.7", "api.example.org"],
        args: { "max-requests-inflight": "800" },
        oidc: {
            issuerUrl: "https://id.example.org",
            clientId: "kubernetes",
            groupsClaim: "groups",
            groupsPrefix: "oidc:",
            caCertificate: "pem",
        },
    },
    controllerManager: { args: { "node-monitor-grace-period": "20s" } },
    scheduler: { args: { v: "2" }, config: { percentageOfNodesToScore: 50 } },
    etcd: { args: { "quota-backend-bytes": "4294967296" }, version: "3.5.21-0" },
};

/** Accepts every cluster, and asks nothing of this machine. */
export const anyInfrastructure = {
    problems: [],
    traits: { nodeCidrs: { nodeCidr: "10.10.0.0/20" }, defaultCni: "native" },
    checkCluster: () => [],
} as unknown as Infrastructure;
