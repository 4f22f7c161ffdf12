import { ServiceAccount } from "@pulumi/kubernetes/core/v1/serviceAccount";
import { ClusterRole } from "@pulumi/kubernetes/rbac/v1/clusterRole";
import { ClusterRoleBinding } from "@pulumi/kubernetes/rbac/v1/clusterRoleBinding";
import { Role } from "@pulumi/kubernetes/rbac/v1/role";
import { RoleBinding } from "@pulumi/kubernetes/rbac/v1/roleBinding";
import type * as pulumi from "@pulumi/pulumi";
import { NAMESPACE } from "./addon";

const READ = ["get", "list", "watch"];

const CLUSTER_RULES = [
    { apiGroups: [""], resources: ["nodes"], verbs: [...READ, "patch", "update", "delete"] },
    { apiGroups: [""], resources: ["services"], verbs: [...READ, "patch", "update"] },
    { apiGroups: [""], resources: ["nodes/status", "services/status"], verbs: ["patch"] },
    { apiGroups: [""], resources: ["events"], verbs: ["create", "patch", "update"] },
];

const NAMESPACE_RULES = [
    { apiGroups: ["coordination.k8s.io"], resources: ["leases"], verbs: ["create"] },
    {
        apiGroups: ["coordination.k8s.io"],
        resources: ["leases"],
        resourceNames: ["cloud-controller-manager"],
        verbs: ["get", "update"],
    },
    { apiGroups: [""], resources: ["configmaps"], resourceNames: ["extension-apiserver-authentication"], verbs: READ },
];

/** The ServiceAccount `account`, with what the node and service controllers use. Unlike upstream's, it reads no Secret. */
export function createAccount(name: string, account: string, opts: pulumi.CustomResourceOptions): pulumi.Resource[] {
    const [global, metadata] = [{ name: account }, { name: account, namespace: NAMESPACE }];
    const subjects = [{ kind: "ServiceAccount", ...metadata }];
    const roleRef = (kind: string): { apiGroup: string; kind: string; name: string } => ({
        apiGroup: "rbac.authorization.k8s.io",
        kind,
        name: account,
    });
    return [
        new ServiceAccount(name, { metadata }, opts),
        new ClusterRole(name, { metadata: global, rules: CLUSTER_RULES }, opts),
        new ClusterRoleBinding(name, { metadata: global, subjects, roleRef: roleRef("ClusterRole") }, opts),
        new Role(name, { metadata, rules: NAMESPACE_RULES }, opts),
        new RoleBinding(name, { metadata, subjects, roleRef: roleRef("Role") }, opts),
    ];
}
