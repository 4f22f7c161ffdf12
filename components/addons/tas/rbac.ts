import * as k8s from "@pulumi/kubernetes";
import type * as pulumi from "@pulumi/pulumi";
import { NAMESPACE } from "./names";

/** Gives one ServiceAccount of the TAS namespace cluster-wide rights. Returns what is done when it has them. */
export function grant(
    name: string,
    account: string,
    rules: k8s.types.input.rbac.v1.PolicyRule[],
    opts: pulumi.CustomResourceOptions,
): pulumi.Resource {
    const metadata = { name: `${NAMESPACE}:${account}` };
    const role = new k8s.rbac.v1.ClusterRole(name, { metadata, rules }, opts);
    return new k8s.rbac.v1.ClusterRoleBinding(
        name,
        {
            metadata,
            roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: role.metadata.name },
            subjects: [{ kind: "ServiceAccount", namespace: NAMESPACE, name: account }],
        },
        opts,
    );
}
