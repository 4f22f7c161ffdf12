import type { Taint } from "../node/kubeadm-config";

/** Names the pool of each Node, or holds `control-plane`. */
export const POOL_LABEL = "pulumi-kubeadm/pool";

/** Where the cloud names the Nodes, holds the name that the stack knows each by, as in `retired`. */
export const NAME_LABEL = "pulumi-kubeadm/name";

/** Tells the nodes of an elastic pool from those that a pool of the same name has, or had, by `count`. */
export const ELASTIC_LABEL = "pulumi-kubeadm/elastic";

/** Marks a pod that does nothing but make the autoscaler keep a node for it. */
export const PLACEHOLDER_LABEL = "pulumi-kubeadm/placeholder";

export interface Metadata {
    name: string;
    namespace?: string;
    uid: string;
    resourceVersion: string;
    creationTimestamp: string;
    deletionTimestamp?: string;
    finalizers?: string[];
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    ownerReferences?: { kind: string }[];
}

export interface Condition {
    type: string;
    status: "True" | "False" | "Unknown";
    lastTransitionTime?: string;
    message?: string;
}

export interface Node {
    metadata: Metadata;
    spec: { taints?: Taint[]; unschedulable?: boolean; providerID?: string };
    status: {
        conditions?: Condition[];
        addresses?: { type: string; address: string }[];
        allocatable?: Record<string, string>;
        nodeInfo: { kubeletVersion: string };
    };
}

export interface Pod {
    metadata: Metadata;
    spec: { nodeName?: string; containers: { image: string }[]; tolerations?: { key?: string; effect?: string }[] };
    status: { phase: string; conditions?: Condition[] };
}

export function nodePath(name: string): string {
    return `/api/v1/nodes/${name}`;
}

export function readyCondition(object: Node | Pod): Condition | undefined {
    return object.status.conditions?.find((condition) => condition.type === "Ready");
}

export function isReady(object: Node | Pod): boolean {
    return readyCondition(object)?.status === "True";
}
