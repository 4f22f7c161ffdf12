import * as pulumi from "@pulumi/pulumi";
import { gte } from "semver";
import type { AddonChart } from "../helm/addon-chart";

/** What a pod network must know of its cluster. */
export interface NetworkFacts {
    podCidr: string;
    controlPlanes: number;
    /** Of the machines' network. Without it, or at 0, each node goes by its own interface. */
    mtu?: pulumi.Input<number>;
}

export interface NetworkChart extends AddonChart {
    namespace: string;
}

const VXLAN_OVERHEAD = 50;
const CALICO_VERSION = "v3.32.1";

function cilium({ controlPlanes, mtu }: NetworkFacts): NetworkChart {
    return {
        chart: "cilium",
        repository: "https://helm.cilium.io",
        version: "1.20.0",
        namespace: "kube-system",
        values: {
            // The ranges that kubeadm gives the nodes. Cilium's own pool, 10.0.0.0/8, overlaps most clouds.
            ipam: { mode: "kubernetes" },
            routingMode: "tunnel",
            tunnelProtocol: "vxlan",
            MTU: mtu,
            // Beside kube-proxy, Cilium itself serves no hostPort.
            cni: { chainingMode: "portmap" },
            // Or a change of values would reach no running pod.
            rollOutCiliumPods: true,
            envoy: { rollOutPods: true },
            // Each replica needs a node of its own, and only the control planes are sure to be there.
            operator: { rollOutPods: true, replicas: Math.min(controlPlanes, 2) },
        },
    };
}

function calico({ podCidr, mtu }: NetworkFacts): NetworkChart {
    return {
        chart: "tigera-operator",
        repository: "https://docs.tigera.io/calico/charts",
        version: CALICO_VERSION,
        namespace: "tigera-operator",
        values: {
            installation: {
                calicoNetwork: {
                    bgp: "Disabled",
                    // Also inside a subnet, where clouds drop packets from addresses that they did not hand out.
                    ipPools: [{ cidr: podCidr, encapsulation: "VXLAN" }],
                    nodeAddressAutodetectionV4: { kubernetes: "NodeInternalIP" },
                    // Calico alone wants the pods' MTU.
                    mtu: pulumi.output(mtu).apply((underlay) => (underlay ? underlay - VXLAN_OVERHEAD : undefined)),
                },
            },
            // A flow log and its web page, which has no login.
            goldmane: { enabled: false },
            whisker: { enabled: false },
        },
    };
}

/** Its CRDs are a chart of their own from 3.32. */
export const CALICO_CRDS = "crd.projectcalico.org.v1";

export function needsCalicoCrds(cni: string, version = CALICO_VERSION): boolean {
    return cni === "calico" && gte(version, "3.32.0");
}

function flannel({ podCidr, mtu }: NetworkFacts): NetworkChart {
    // The source address of the default route; nothing is sent there. Left alone, Flannel would prefer a virtual IP.
    const args = ["--ip-masq", "--kube-subnet-mgr", "--iface-can-reach=192.0.2.1"];
    return {
        chart: "flannel",
        repository: "https://flannel-io.github.io/flannel",
        version: "v0.28.9",
        namespace: "kube-system",
        values: { podCidr, flannel: { backend: "vxlan", mtu, args } },
    };
}

export const NETWORK_CHARTS = { cilium, calico, flannel };

export function hasChart(cni: string): cni is keyof typeof NETWORK_CHARTS {
    return Object.hasOwn(NETWORK_CHARTS, cni);
}
