import type { ApiAccess } from "../../kubernetes/api";
import { type Marks, parseTaint } from "../../kubernetes/marks";
import type { ControlPlaneRole, NodeSettings } from "../../node/kubeadm-jobs";
import type { Remote } from "../../remote/run-job";

/** One machine's part in a cluster. */
export interface NodeInputs extends Remote, Marks, Omit<NodeSettings, "taints"> {
    machineId: string;
    api: ApiAccess;
    /** The API's URL as the machines reach it. */
    internalServer: string;
    controlPlane?: ControlPlaneRole;
    /** How its group is taken through a change. */
    rollout: { group: string; maxUnavailable: number; drainTimeoutSeconds: number };
}

/** How long a call to the API is retried, which outlasts the load balancer's switch to another control plane. */
export const API_SECONDS = 60;

export function settingsOf(node: NodeInputs): NodeSettings {
    return { ...node, taints: node.taints.map(parseTaint) };
}
