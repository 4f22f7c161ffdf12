import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

type Rule = k8s.types.input.rbac.v1.PolicyRule;

export interface AccountMetadata {
    name: string;
    namespace: pulumi.Input<string>;
    annotations?: Record<string, pulumi.Input<string>>;
}

/** A ServiceAccount with its rights in the whole cluster and in its own namespace. */
export function createServiceAccount(
    resourceName: string,
    metadata: AccountMetadata,
    rules: { cluster: Rule[]; namespace: Rule[] },
    opts: pulumi.CustomResourceOptions,
): pulumi.Resource[] {
    const { name, namespace } = metadata;
    const local = { name, namespace };
    // Accounts of one name may be in several namespaces.
    const global = { name: pulumi.interpolate`${namespace}:${name}` };
    const { ClusterRole, ClusterRoleBinding, Role, RoleBinding } = k8s.rbac.v1;

    const account = new k8s.core.v1.ServiceAccount(resourceName, { metadata }, opts);
    const clusterRole = new ClusterRole(resourceName, { metadata: global, rules: rules.cluster }, opts);
    const role = new Role(resourceName, { metadata: local, rules: rules.namespace }, opts);
    return [
        account,
        new ClusterRoleBinding(
            resourceName,
            { metadata: global, ...binding("ClusterRole", clusterRole.metadata.name, local) },
            opts,
        ),
        new RoleBinding(resourceName, { metadata: local, ...binding("Role", role.metadata.name, local) }, opts),
    ];
}

export function binding(
    kind: "Role" | "ClusterRole",
    role: pulumi.Input<string>,
    { name, namespace }: AccountMetadata,
): Pick<k8s.rbac.v1.RoleBindingArgs, "roleRef" | "subjects"> {
    return {
        roleRef: { apiGroup: "rbac.authorization.k8s.io", kind, name: role },
        subjects: [{ kind: "ServiceAccount", name, namespace }],
    };
}
