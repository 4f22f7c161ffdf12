import { componentSettings, type ControlPlaneSettings } from "./control-plane-components";
import { toYaml } from "./yaml";

export const API_SERVER_PORT = 6443;
export const CRI_SOCKET = "unix:///run/containerd/containerd.sock";
export const DISCOVERY_KUBECONFIG = "/etc/kubernetes/discovery.conf";

const apiVersion = "kubeadm.k8s.io/v1beta4";

export interface Taint {
    key: string;
    value?: string;
    effect: string;
}

/** How a node presents itself to the cluster. */
export interface Registration {
    name: string;
    address: string;
    taints: Taint[];
    hasCloudController: boolean;
    /** Labels that its kubelet sets, where nothing else will be there to. */
    ownLabels?: Record<string, string>;
}

/** For `kubeadm init`, and for the phases of it that rewrite a control plane. */
export function initConfig(node: Registration, settings: ControlPlaneSettings): string {
    const { kubernetesVersion, network } = settings;
    return toYaml(
        {
            apiVersion,
            kind: "InitConfiguration",
            nodeRegistration: nodeRegistration(node),
            localAPIEndpoint: localApiEndpoint(node),
            // Up to 1.35 these calls go through the load balancer, which may still be starting.
            timeouts: { kubernetesAPICall: "6m0s" },
            // kubeadm insists on making a token. Each join mints its own, so this one need not last.
            bootstrapTokens: [{ ttl: "1s" }],
        },
        {
            apiVersion,
            kind: "ClusterConfiguration",
            clusterName: settings.clusterName,
            kubernetesVersion: `v${kubernetesVersion}`,
            controlPlaneEndpoint: settings.endpoint,
            encryptionAlgorithm: "ECDSA-P256",
            networking: {
                podSubnet: network.podCidr,
                serviceSubnet: network.serviceCidr,
                dnsDomain: network.dnsDomain,
            },
            ...componentSettings(settings),
        },
        {
            apiVersion: "kubelet.config.k8s.io/v1beta1",
            kind: "KubeletConfiguration",
            serverTLSBootstrap: true,
            failCgroupV1: false,
        },
        {
            apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
            kind: "KubeProxyConfiguration",
            // The node scripts size the table. kube-proxy would exit where the kernel is shared and it cannot.
            conntrack: { maxPerCore: 0 },
        },
    );
}

/** The CA and the token come in a kubeconfig, which needs neither the public cluster-info nor a wait for its signature. */
export function joinConfig(node: Registration, asControlPlane: boolean): string {
    return toYaml({
        apiVersion,
        kind: "JoinConfiguration",
        nodeRegistration: nodeRegistration(node),
        discovery: { file: { kubeConfigPath: DISCOVERY_KUBECONFIG } },
        ...(asControlPlane && { controlPlane: { localAPIEndpoint: localApiEndpoint(node) } }),
    });
}

function nodeRegistration({ name, address, taints, hasCloudController, ownLabels = {} }: Registration): object {
    const labels = Object.entries(ownLabels).map(([key, value]) => `${key}=${value}`);
    return {
        name,
        taints,
        criSocket: CRI_SOCKET,
        imagePullSerial: false,
        kubeletExtraArgs: [
            { name: "node-ip", value: address },
            ...(hasCloudController ? [{ name: "cloud-provider", value: "external" }] : []),
            ...(labels.length > 0 ? [{ name: "node-labels", value: labels.sort().join(",") }] : []),
        ],
    };
}

function localApiEndpoint({ address }: Registration): object {
    return { advertiseAddress: address, bindPort: API_SERVER_PORT };
}
