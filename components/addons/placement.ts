import { CONTROL_PLANE_LABEL } from "../kubernetes/control-planes";

/** For a controller that must run while nothing else can: it waits for no taint to be lifted from a control plane. */
export const ON_CONTROL_PLANES = {
    nodeSelector: { [CONTROL_PLANE_LABEL]: "" },
    tolerations: [
        { operator: "Exists" as const, effect: "NoSchedule" as const },
        // This matches no taint. It displaces the default, under which a dead node would get the pod again and again.
        { key: "node.kubernetes.io/unreachable", value: "never", effect: "NoExecute" as const },
    ],
};

/** Tolerations for a pod that may run anywhere, since a cluster need have no worker. */
export const ON_CONTROL_PLANES_TOO = [{ key: CONTROL_PLANE_LABEL, operator: "Exists", effect: "NoSchedule" }];

/** Annotations for a pod whose scratch volume would keep the autoscaler from removing its node. */
export const EVICTABLE = { "cluster-autoscaler.kubernetes.io/safe-to-evict": "true" };
