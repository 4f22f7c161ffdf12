import { kubeconfig } from "../kubernetes/kubeconfig";
import { componentFiles, type ControlPlaneSettings, ENCRYPTION_CONFIG } from "./control-plane-components";
import { combine, type Job, type NodeFile, nodeScript, PRIVATE } from "./job";
import { DISCOVERY_KUBECONFIG, initConfig, joinConfig, type Registration } from "./kubeadm-config";
import { systemdUnit } from "./runtime-job";
import { toYaml } from "./yaml";

const KUBEADM_CONFIG = "/etc/kubernetes/kubeadm.yaml";

export interface NodeSettings extends Registration {
    kubernetesVersion: string;
    /** Fields of KubeletConfiguration. */
    kubelet: object;
    providerId?: string;
    cniConfig?: string;
}

interface Authority {
    certificate: string;
    key: string;
}

/** What makes a cluster the same cluster. Only control planes ever see it. */
export interface ClusterIdentity {
    ca: Authority;
    etcdCa: Authority;
    frontProxyCa: Authority;
    serviceAccount: { publicKey: string; key: string };
    /** 32 bytes, in base64. */
    encryptionKey: string;
}

export interface ControlPlaneRole {
    settings: ControlPlaneSettings;
    identity: ClusterIdentity;
}

export interface JoinTicket {
    server: string;
    caCertificate: string;
    token: string;
}

export function initJob(node: NodeSettings, role: ControlPlaneRole): Job {
    return combine(enrolJob("init", node, [initConfigFile(node, role.settings)]), controlPlaneJob(node, role));
}

export function joinJob(node: NodeSettings, ticket: JoinTicket, role?: ControlPlaneRole): Job {
    const join = enrolJob("join", node, [
        { path: KUBEADM_CONFIG, content: joinConfig(node, role !== undefined), mode: PRIVATE },
        { path: DISCOVERY_KUBECONFIG, content: kubeconfig({ name: "discovery", ...ticket }), mode: PRIVATE },
    ]);
    return role ? combine(join, controlPlaneJob(node, role)) : join;
}

/** Restarts the kubelet with new settings. */
export function kubeletJob(node: NodeSettings): Job {
    return { steps: ["restart-kubelet"], files: [kubeletSettings(node)] };
}

/** Changes a live control plane, and reports the components that will restart. */
export function rewriteJob(node: NodeSettings, settings: ControlPlaneSettings, withEtcd: boolean): Job {
    return {
        steps: ["rewrite-control-plane"],
        values: { REWRITE_ETCD: withEtcd },
        files: [initConfigFile(node, settings), ...settingsFiles(settings)],
    };
}

/** Tells the cluster of settings that have proved healthy. */
export function publishJob(node: NodeSettings, settings: ControlPlaneSettings): Job {
    return { steps: ["publish-control-plane"], files: [initConfigFile(node, settings), ...settingsFiles(settings)] };
}

function initConfigFile(node: NodeSettings, settings: ControlPlaneSettings): NodeFile {
    return { path: KUBEADM_CONFIG, content: initConfig(node, settings), mode: PRIVATE };
}

function settingsFiles(settings: ControlPlaneSettings): NodeFile[] {
    return [
        ...Object.values(componentFiles(settings)),
        { path: "/etc/kubernetes/api-names", content: settings.apiServer.names.join("\n") },
    ];
}

function enrolJob(verb: "init" | "join", node: NodeSettings, files: NodeFile[]): Job {
    const cni = node.cniConfig ? [{ path: "/etc/cni/net.d/10-native.conflist", content: node.cniConfig }] : [];
    return {
        steps: ["enrol"],
        values: { KUBEADM_VERB: verb, KUBERNETES_VERSION: node.kubernetesVersion },
        files: [...files, ...cni, kubeletSettings(node)],
    };
}

function kubeletSettings({ kubelet, providerId }: NodeSettings): NodeFile {
    return {
        path: "/etc/kubernetes/kubelet.conf.d/50-settings.conf",
        content: toYaml({
            apiVersion: "kubelet.config.k8s.io/v1beta1",
            kind: "KubeletConfiguration",
            providerID: providerId,
            ...kubelet,
        }),
    };
}

function controlPlaneJob(node: NodeSettings, { settings, identity }: ControlPlaneRole): Job {
    return {
        steps: ["start-approver"],
        files: [
            ...identityFiles(identity),
            ...settingsFiles(settings),
            { path: "/etc/kubernetes/node.env", content: `NODE_NAME=${node.name}\nNODE_ADDRESS=${node.address}\n` },
            { path: "/usr/local/sbin/approve-kubelet-certificates", content: nodeScript("approver.sh"), mode: 0o755 },
            systemdUnit("kubelet-certificate-approver.service"),
        ],
    };
}

function identityFiles({ ca, etcdCa, frontProxyCa, serviceAccount, encryptionKey }: ClusterIdentity): NodeFile[] {
    const folder = "/etc/kubernetes/pki";
    const encryption = {
        apiVersion: "apiserver.config.k8s.io/v1",
        kind: "EncryptionConfiguration",
        resources: [
            { resources: ["secrets"], providers: [{ secretbox: { keys: [{ name: "key1", secret: encryptionKey }] } }] },
        ],
    };
    return [
        ...Object.entries({ ca, "etcd/ca": etcdCa, "front-proxy-ca": frontProxyCa }).flatMap(([name, authority]) => [
            { path: `${folder}/${name}.crt`, content: authority.certificate },
            { path: `${folder}/${name}.key`, content: authority.key, mode: PRIVATE },
        ]),
        { path: `${folder}/sa.pub`, content: serviceAccount.publicKey },
        { path: `${folder}/sa.key`, content: serviceAccount.key, mode: PRIVATE },
        { path: ENCRYPTION_CONFIG, content: toYaml(encryption), mode: PRIVATE },
    ];
}
