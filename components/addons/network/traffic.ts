import type { Cni, TrafficRule } from "../../infrastructure/infrastructure";

function betweenNodes(protocol: "tcp" | "udp", port: number, purpose: string): TrafficRule {
    return { protocol, ports: [port, port], from: "any-node", to: "any-node", purpose };
}

/** What each pod network needs of the firewall. All tunnel in VXLAN, so no cloud ever sees a pod's address. */
export const POD_NETWORK_TRAFFIC: Record<Cni, TrafficRule[]> = {
    cilium: [
        betweenNodes("udp", 8472, "Cilium VXLAN"),
        betweenNodes("tcp", 4240, "Cilium health checks"),
        betweenNodes("tcp", 4244, "Cilium Hubble"),
    ],
    calico: [betweenNodes("udp", 4789, "Calico VXLAN"), betweenNodes("tcp", 5473, "Calico Typha")],
    flannel: [betweenNodes("udp", 8472, "Flannel VXLAN")],
    native: [],
    none: [],
};
