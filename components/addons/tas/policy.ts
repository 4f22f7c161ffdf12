import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import type { Cluster } from "../../cluster/cluster";
import { parse } from "../../schema/parse";
import { InvalidArgumentsError, type Problem, under } from "../../schema/problems";
import { Claims } from "../claims";
import { nodeLabelProblems } from "./in-cluster";
import { POLICY_GROUP, POLICY_KIND, POLICY_VERSION } from "./names";
import { policyName, policySchema, type PolicySpec } from "./policy-spec";

const argsSchema = policySchema.extend({
    /** The name by which pods opt in. @default the resource's name */
    name: policyName.optional(),
});

export interface TasPolicyArgs extends z.input<typeof argsSchema> {
    /** A cluster with `telemetryAwareScheduling`. @default the cluster of the Kubernetes provider in the options */
    cluster?: Cluster;
}

/** The names of each cluster's policies that label nodes. */
const labellers = new Claims();

/** Rules that place pods by their nodes' metrics. Pods opt in through `withTasPolicy`. */
export class TasPolicy extends pulumi.ComponentResource {
    /** No output, since Pulumi would replace a Pod or Job that used one whenever the policy is replaced. */
    readonly name: string;

    constructor(resourceName: string, { cluster, ...args }: TasPolicyArgs, opts: pulumi.ComponentResourceOptions = {}) {
        const subject = `TasPolicy "${resourceName}"`;
        const tas = cluster?.telemetryAwareScheduling;
        const missing = cluster && !tas ? [{ path: ["cluster"], message: "needs telemetryAwareScheduling" }] : [];
        const { name = resourceName, ...spec } = parse(
            subject,
            argsSchema,
            { ...args, name: args.name ?? resourceName },
            missing,
        );
        const options = pulumi.mergeOptions(
            tas && { deletedWith: cluster.foundation.guard, dependsOn: tas.service },
            opts,
        );
        super("kubeadm:index:TasPolicy", resourceName, {}, options);

        const apiVersion = `${POLICY_GROUP}/${POLICY_VERSION}`;
        const provider = cluster?.provider ?? this.getProvider(`kubernetes:${apiVersion}:${POLICY_KIND}`);
        const problems = provider
            ? under(
                  ["name"],
                  [
                      ...claim(provider, name, spec),
                      ...(cluster ? nodeLabelProblems(cluster.foundation.spec, name, spec) : []),
                  ],
              )
            : [{ path: ["cluster"], message: "is required, unless the options hold a Kubernetes provider" }];
        if (problems.length > 0) throw new InvalidArgumentsError(subject, problems);

        new k8s.apiextensions.CustomResource(
            resourceName,
            {
                apiVersion,
                kind: POLICY_KIND,
                metadata: { name, namespace: spec.namespace },
                spec: { strategies: spec.strategies },
            },
            {
                parent: this,
                provider,
                dependsOn: options.dependsOn,
                deletedWith: options.deletedWith,
                // TAS goes on enforcing a strategy that an update removes.
                replaceOnChanges: ["spec"],
                deleteBeforeReplace: true,
            },
        );
        this.name = name;
        this.registerOutputs();
    }
}

/** Node labels hold a policy's name but not its namespace, so two of one name would undo each other's. */
function claim(provider: pulumi.ProviderResource, name: string, { strategies }: PolicySpec): Problem[] {
    if (!strategies.deschedule && !strategies.labeling) return [];
    if (labellers.take(provider, name)) return [];
    return [{ path: [], message: `another policy named ${name} also labels this cluster's nodes; rename one` }];
}
