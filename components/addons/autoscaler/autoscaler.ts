import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { stringify } from "yaml";
import type { z } from "zod";
import { parse } from "../../schema/parse";
import { childOptions } from "../child-options";
import { createServiceAccount } from "../service-account";
import { awsBackend } from "./backend";
import { deploymentSpec, statusMapOf } from "./deployment";
import { CLUSTER_RULES, namespaceRules } from "./rbac";
import { autoscalerSchema } from "./spec";

export type ClusterAutoscalerArgs = z.input<typeof autoscalerSchema>;

/** Kubernetes' cluster autoscaler, in the cluster of the Kubernetes provider in the options. */
export class ClusterAutoscaler extends pulumi.ComponentResource {
    readonly deployment: k8s.apps.v1.Deployment;

    constructor(resourceName: string, args: ClusterAutoscalerArgs, opts: pulumi.ComponentResourceOptions = {}) {
        const subject = `ClusterAutoscaler "${resourceName}"`;
        const spec = parse(subject, autoscalerSchema, args);
        super("kubeadm:index:ClusterAutoscaler", resourceName, {}, opts);
        const child = childOptions(subject, this, opts);
        const { name, namespace, priorities } = spec;
        const metadata = { name, namespace };
        const backend = awsBackend(spec.aws);
        const rules = { cluster: CLUSTER_RULES, namespace: namespaceRules(name, statusMapOf(name)) };

        const needs = [
            ...createServiceAccount(
                resourceName,
                { ...metadata, annotations: backend.accountAnnotations },
                rules,
                child,
            ),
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
        this.deployment = new k8s.apps.v1.Deployment(
            resourceName,
            { metadata, spec: deploymentSpec(spec, backend) },
            { ...child, dependsOn: needs },
        );
        this.registerOutputs();
    }
}
