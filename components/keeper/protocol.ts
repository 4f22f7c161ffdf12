// What `pulumi up` and the keeper tell each other, through objects in the cluster.
import type { Metadata } from "../kubernetes/objects";

export const KEEPER_NAMESPACE = "kube-system";
export const DEPLOYMENTS = `/apis/apps/v1/namespaces/${KEEPER_NAMESPACE}/deployments`;

/** The ConfigMap of what must outlast a restart of the keeper. */
export const MEMORY_NAME = "pool-keeper";

/** On a drained Node of an elastic pool, has the keeper end its machine. No kubelet may set a label with this prefix. */
export const REPLACE_LABEL = "node-restriction.kubernetes.io/replace";

/** On a pool's Deployment of placeholders, holds its `PoolPolicy` as JSON. */
export const POLICY_ANNOTATION = "pulumi-kubeadm/policy";

export interface PoolPolicy {
    min: number;
    max: number;
    drainTimeoutSeconds: number;
    /** How long a new machine may take to join. */
    joinSeconds: number;
    load?: LoadPolicy;
    heal: HealPolicy | false;
}

export interface LoadPolicy {
    metric: "cpu" | "memory";
    windowSeconds: number;
    upPercent: number;
    downPercent: number;
    step: number;
    cooldownSeconds: number;
}

export interface HealPolicy {
    unreadySeconds: number;
    pauseSeconds: number;
    maxUnreadyPercent: number;
}

export interface Placeholders {
    metadata: Metadata;
    spec: { replicas: number };
}

export function policyOf({ metadata }: Placeholders): PoolPolicy | null {
    return JSON.parse(metadata.annotations?.[POLICY_ANNOTATION] ?? "null");
}
