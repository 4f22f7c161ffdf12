import { waitFor } from "../../engine/wait";
import type { ApiAccess } from "../../kubernetes/api";
import { type Marks, parseTaint } from "../../kubernetes/marks";
import type { ControlPlaneRole } from "../../node/control-plane-jobs";
import type { NodeSettings } from "../../node/kubeadm-jobs";
import type { Remote } from "../../remote/run-job";

/** One machine's part in a cluster. */
export interface NodeInputs extends Remote, Marks, Omit<NodeSettings, "taints"> {
    machineId: string;
    api: ApiAccess;
    /** The API's URL as the machines reach it. */
    internalServer: string;
    controlPlane?: ControlPlaneRole;
    /** On a control plane, the names of all that there should be. */
    peers?: string[];
    /** Each new value reboots it. */
    reboot?: string;
    /** How its group is taken through a change. */
    rollout: { group: string; maxUnavailable: number; drainTimeoutSeconds: number };
}

/** Enough to drain a node. */
export type NodeRef = Pick<NodeInputs, "name" | "api" | "rollout">;

export type ControlPlaneInputs = NodeInputs & { controlPlane: ControlPlaneRole };

export function isControlPlane(node: NodeInputs): node is ControlPlaneInputs {
    return node.controlPlane !== undefined;
}

/** How long a call to the API is retried, which outlasts the load balancer's switch to another control plane. */
export const API_SECONDS = 60;
/** A cloud's load balancer can take minutes to start sending to a new control plane. */
export const ENDPOINT_SECONDS = 600;

export function patiently<T>(what: string, call: () => Promise<T>): Promise<T> {
    return waitFor(what, API_SECONDS, call);
}

export function settingsOf(node: NodeInputs): NodeSettings {
    return { ...node, taints: node.taints.map(parseTaint) };
}
