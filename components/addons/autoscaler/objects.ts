import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { stringify } from "yaml";
import { createServiceAccount } from "../service-account";
import type { Backend } from "./backend";
import { deploymentSpec, statusMapOf } from "./deployment";
import { CLUSTER_RULES, namespaceRules } from "./rbac";
import type { AutoscalerSpec } from "./spec";

/** Makes its Deployment, and all that this needs. */
export function createAutoscaler(
    resourceName: string,
    spec: AutoscalerSpec,
    backend: Backend,
    child: pulumi.CustomResourceOptions,
): k8s.apps.v1.Deployment {
    const { name, namespace, priorities } = spec;
    const metadata = { name, namespace };
    const rules = {
        cluster: [...CLUSTER_RULES, ...(backend.sidecar?.rules.cluster ?? [])],
        namespace: [...namespaceRules(name, statusMapOf(name)), ...(backend.sidecar?.rules.namespace ?? [])],
    };

    const needs = [
        ...createServiceAccount(resourceName, { ...metadata, annotations: backend.accountAnnotations }, rules, child),
        // It would make a lease of its own, and leave that behind. Its status map it deletes when it stops.
        new k8s.coordination.v1.Lease(resourceName, { metadata }, child),
    ];
    if (backend.secretEnv) {
        needs.push(
            new k8s.core.v1.Secret(resourceName, { metadata, stringData: pulumi.secret(backend.secretEnv) }, child),
        );
    }
    if (priorities) {
        const ranks = new Map(priorities.map((pattern, index) => [priorities.length - index, [pattern]]));
        const map = { metadata: { name: "cluster-autoscaler-priority-expander", namespace } };
        needs.push(
            new k8s.core.v1.ConfigMap(
                resourceName,
                { ...map, data: { priorities: stringify(ranks, { defaultStringType: "QUOTE_DOUBLE" }) } },
                child,
            ),
        );
    }
    return new k8s.apps.v1.Deployment(
        resourceName,
        { metadata, spec: deploymentSpec(spec, backend) },
        { ...child, dependsOn: needs },
    );
}
