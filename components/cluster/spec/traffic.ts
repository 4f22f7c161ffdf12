import type { TrafficRule } from "../../infrastructure/infrastructure";

/** What Kubernetes itself needs, whatever the pod network. */
export const KUBERNETES_TRAFFIC: TrafficRule[] = [
    { protocol: "tcp", ports: [6443, 6443], from: "any-node", to: "control-plane", purpose: "Kubernetes API" },
    { protocol: "tcp", ports: [2379, 2380], from: "control-plane", to: "control-plane", purpose: "etcd" },
    { protocol: "tcp", ports: [10250, 10250], from: "any-node", to: "any-node", purpose: "kubelet" },
    { protocol: "tcp", ports: [30000, 32767], from: "any-node", to: "any-node", purpose: "node ports" },
    { protocol: "udp", ports: [30000, 32767], from: "any-node", to: "any-node", purpose: "node ports" },
    { protocol: "icmp", from: "any-node", to: "any-node", purpose: "path MTU discovery" },
];
