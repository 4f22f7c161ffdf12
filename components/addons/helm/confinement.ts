import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { RunError } from "@pulumi/pulumi/errors";
import { connectionOf, readKubeconfig } from "./connection";
import type { ServiceAccountSpec } from "./spec";

export interface ConfinementArgs extends Required<ServiceAccountSpec> {
    namespace: string;
    createNamespace: boolean;
}

/**
 * A provider that acts as a ServiceAccount of one namespace, and what must exist for as long as it is used.
 * It impersonates the account, so there is no token to leak or to expire.
 */
export function confine(
    resourceName: string,
    { name, namespace, createNamespace, create, clusterRole }: ConfinementArgs,
    opts: pulumi.CustomResourceOptions & { provider: pulumi.ProviderResource },
): { provider: k8s.Provider; dependsOn: pulumi.Resource[] } {
    const dependsOn: pulumi.Resource[] = [];
    const inTurn = (): pulumi.CustomResourceOptions => pulumi.mergeOptions(opts, { dependsOn: [...dependsOn] });
    if (createNamespace) {
        // A patch makes the namespace if need be, without owning it, so releases can share it and none deletes it.
        dependsOn.push(new k8s.core.v1.NamespacePatch(resourceName, { metadata: { name: namespace } }, inTurn()));
    }
    if (create) {
        const metadata = { name, namespace };
        const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: clusterRole };
        const subjects = [{ kind: "ServiceAccount", ...metadata }];
        dependsOn.push(
            new k8s.core.v1.ServiceAccount(resourceName, { metadata, automountServiceAccountToken: false }, inTurn()),
            new k8s.rbac.v1.RoleBinding(resourceName, { metadata, roleRef, subjects }, inTurn()),
        );
    }

    const connection = connectionOf(opts.provider);
    const user = `system:serviceaccount:${namespace}:${name}`;
    const kubeconfig = pulumi.secret(connection.kubeconfig.apply((own) => impersonating(user, own)));
    return {
        provider: new k8s.Provider(resourceName, { ...connection, kubeconfig }, { parent: opts.parent }),
        dependsOn,
    };
}

export function impersonating(user: string, kubeconfig?: string): string {
    const config = readKubeconfig(kubeconfig);
    if (!config?.users) {
        throw new RunError(
            `To act as ${user}, a release needs a provider whose kubeconfig is given as text or as one file.`,
        );
    }
    const identity = { as: user, "as-groups": undefined, "as-uid": undefined, "as-user-extra": undefined };
    const users = config.users.map((entry) => ({ ...entry, user: { ...entry.user, ...identity } }));
    return JSON.stringify({ ...config, users });
}
