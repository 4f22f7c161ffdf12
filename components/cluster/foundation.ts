import * as pulumi from "@pulumi/pulumi";
import type * as tls from "@pulumi/tls";
import { DynamicResource } from "../engine/dynamic-resource";
import type { ClusterPlan, ClusterSite, Infrastructure } from "../infrastructure/infrastructure";
import type { ApiAccess } from "../kubernetes/api";
import { newManagementKey } from "../machine/access";
import { vetUserData } from "./elastic/vet";
import type { GuardInputs } from "./lifecycle/guard";
import { Pki } from "./pki";
import type { ClusterSpec } from "./spec/cluster";

/** What exists of a cluster before its first machine, and what all its parts are built on. */
export interface Foundation {
    spec: ClusterSpec;
    plan: ClusterPlan;
    infrastructure: Infrastructure;
    /** Deleted only with the whole cluster. What lives inside the cluster should be `deletedWith` it. */
    guard: pulumi.CustomResource;
    pki: Pki;
    managementKey: tls.PrivateKey;
    site: ClusterSite;
    api: Record<keyof ApiAccess, pulumi.Output<string>>;
    /** `host:port` of the API, as the machines reach it. */
    internalEndpoint: pulumi.Output<string>;
}

export function layFoundation(
    spec: ClusterSpec,
    plan: ClusterPlan,
    infrastructure: Infrastructure,
    parent: pulumi.Resource,
): Foundation {
    const { name, kubernetesVersion, podCidr, serviceCidr, cni } = plan;
    const lasting = { parent, ...(spec.protect && { protect: true }) };
    // Every machine waits for the guard, and the guard for this, which starts once the foundation is complete.
    const vetted = Promise.resolve().then(() => vetUserData(foundation, parent));
    const guard = new DynamicResource<GuardInputs>(
        "Guard",
        name,
        {
            kubernetesVersion,
            controlPlanes: plan.groups.find((group) => group.role === "control-plane")?.hostnames ?? [],
            podCidr,
            serviceCidr,
            dnsDomain: spec.network.dnsDomain,
            cni,
        },
        { ...lasting, dependsOn: vetted.then<pulumi.Resource[]>(() => []) },
    );
    const pki = new Pki(name, spec, { parent });
    const site = infrastructure.createSite(plan, guard.id, { parent, dependsOn: [guard] });
    const { host, internalHost, port } = site.endpoint;
    const foundation: Foundation = {
        spec,
        plan,
        infrastructure,
        guard,
        pki,
        site,
        managementKey: newManagementKey(name, lasting),
        api: {
            server: pulumi.interpolate`https://${host}:${port}`,
            caCertificate: pki.ca.certificate,
            ...pki.automation,
        },
        internalEndpoint: pulumi.interpolate`${internalHost}:${port}`,
    };
    return foundation;
}
