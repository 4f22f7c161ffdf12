import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import type { Cluster } from "../../cluster/cluster";
import { parse } from "../../schema/parse";
import { InvalidArgumentsError } from "../../schema/problems";
import { releaseSchema } from "./spec";

export interface HelmReleaseArgs extends z.input<typeof releaseSchema> {
    /** Where to install it. @default the cluster of the Kubernetes provider in the options */
    cluster?: Cluster;
}

/** A chart, installed as a real Helm release. */
export class HelmRelease extends pulumi.ComponentResource {
    /** The plugin's resource, whose `status` holds the revision. */
    readonly release: k8s.helm.v3.Release;

    constructor(name: string, { cluster, ...args }: HelmReleaseArgs, opts: pulumi.ComponentResourceOptions = {}) {
        const subject = `HelmRelease "${name}"`;
        const spec = parse(subject, releaseSchema, { name, ...args });
        const inCluster = cluster && { deletedWith: cluster.foundation.guard, dependsOn: cluster.ready };
        const options = pulumi.mergeOptions(inCluster, opts);
        super("kubeadm:index:HelmRelease", name, {}, options);

        const provider = cluster?.provider ?? this.getProvider("kubernetes:helm.sh/v3:Release");
        if (!provider) {
            const message = "is required, unless the options hold a Kubernetes provider";
            throw new InvalidArgumentsError(subject, [{ path: ["cluster"], message }]);
        }
        this.release = new k8s.helm.v3.Release(
            name,
            {
                name: spec.name,
                namespace: spec.namespace,
                createNamespace: spec.createNamespace,
                chart: spec.chart,
                version: spec.version,
                repositoryOpts: spec.repository ? { repo: spec.repository, ...spec.credentials } : undefined,
                values: spec.values,
                skipAwait: !spec.wait,
                timeout: spec.timeoutSeconds,
                atomic: spec.rollbackOnFailure ?? spec.wait,
                maxHistory: spec.maxHistory,
            },
            { parent: this, provider, dependsOn: options.dependsOn, deletedWith: options.deletedWith },
        );
        this.registerOutputs();
    }
}
