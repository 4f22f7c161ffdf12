import { MEMORY_NAME } from "./protocol";

/** All that the keeper may do: in the whole cluster, and in kube-system. */
export const KEEPER_RULES = {
    cluster: [
        { apiGroups: [""], resources: ["nodes"], verbs: ["get", "list", "patch", "delete"] },
        { apiGroups: [""], resources: ["pods"], verbs: ["list"] },
        { apiGroups: [""], resources: ["pods/eviction"], verbs: ["create"] },
        { apiGroups: ["metrics.k8s.io"], resources: ["nodes"], verbs: ["list"] },
    ],
    namespace: [
        { apiGroups: ["apps"], resources: ["deployments"], verbs: ["list"] },
        { apiGroups: ["apps"], resources: ["deployments/scale"], verbs: ["patch"] },
        { apiGroups: [""], resources: ["configmaps"], resourceNames: [MEMORY_NAME], verbs: ["get", "patch"] },
    ],
};
