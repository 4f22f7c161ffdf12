import type * as k8s from "@pulumi/kubernetes";

type Rule = k8s.types.input.rbac.v1.PolicyRule;

const READ = ["get", "list", "watch"];

/** It simulates the scheduler, so it reads all that the scheduler does. */
export const CLUSTER_RULES: Rule[] = [
    ...Object.entries({
        "": [
            ...["nodes", "pods", "namespaces", "services", "replicationcontrollers"],
            ...["persistentvolumes", "persistentvolumeclaims"],
        ],
        apps: ["daemonsets", "replicasets", "statefulsets"],
        batch: ["jobs"],
        policy: ["poddisruptionbudgets"],
        "storage.k8s.io": ["storageclasses", "csinodes", "csidrivers", "csistoragecapacities", "volumeattachments"],
        "resource.k8s.io": ["resourceslices", "resourceclaims", "deviceclasses"],
    }).map(([group, resources]) => ({ apiGroups: [group], resources, verbs: READ })),
    { apiGroups: [""], resources: ["nodes", "pods/status"], verbs: ["update"] },
    { apiGroups: [""], resources: ["pods/eviction"], verbs: ["create"] },
    { apiGroups: [""], resources: ["events"], verbs: ["create", "patch"] },
];

export function namespaceRules(lease: string, statusMap: string): Rule[] {
    return [
        { apiGroups: [""], resources: ["configmaps"], verbs: ["create", "list", "watch"] },
        { apiGroups: [""], resources: ["configmaps"], resourceNames: [statusMap], verbs: ["get", "update", "delete"] },
        { apiGroups: ["coordination.k8s.io"], resources: ["leases"], resourceNames: [lease], verbs: ["get", "update"] },
    ];
}
