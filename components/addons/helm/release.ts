import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import type { Cluster } from "../../cluster/cluster";
import { urnOf } from "../../engine/urn";
import { parse } from "../../schema/parse";
import { InvalidArgumentsError, type Problem } from "../../schema/problems";
import { Claims } from "../claims";
import { releaseProblems } from "./checks";
import { confine } from "./confinement";
import { connectionOf } from "./connection";
import { portablePath } from "./files";
import { recoveryHooks } from "./recovery";
import { sourceOf } from "./source";
import { releaseSchema, type ReleaseSpec } from "./spec";
import { keepSecrets } from "./values";

export interface HelmReleaseArgs extends z.input<typeof releaseSchema> {
    /** Where to install it. @default the cluster of the Kubernetes provider in the options */
    cluster?: Cluster;
}

// In either case the plugin would use the operator's current kubectl context.
const NO_PROVIDER: Problem = {
    path: ["cluster"],
    message: "is required, unless the options hold a Kubernetes provider",
};
const EMPTY_PROVIDER: Problem = { path: ["provider"], message: "names no cluster; give it a kubeconfig" };

/** A chart, installed as a real Helm release. Order releases with `dependsOn`. */
export class HelmRelease extends pulumi.ComponentResource {
    /** The plugin's resource, whose `status` holds the revision. */
    readonly release: k8s.helm.v3.Release;

    constructor(
        resourceName: string,
        { cluster, name = resourceName, ...args }: HelmReleaseArgs,
        opts?: pulumi.ComponentResourceOptions,
    ) {
        const subject = `HelmRelease "${resourceName}"`;
        const spec = validate(subject, { name, ...args }, cluster);
        const { namespace, createNamespace, serviceAccount } = spec;
        // The plugin merges the files into `values`, where they share its secrecy.
        const values = spec.secretValues ? pulumi.secret(spec.values) : keepSecrets(spec.values, spec.valueFiles);
        const inCluster = cluster && { deletedWith: cluster.foundation.guard, dependsOn: cluster.ready };
        const options: pulumi.ComponentResourceOptions = pulumi.mergeOptions(inCluster, opts);
        // For the diff, since the plugin's resource hides its old values.
        super("kubeadm:index:HelmRelease", resourceName, { values }, options);
        cluster?.include(this);

        const provider = cluster?.provider ?? this.getProvider("kubernetes:helm.sh/v3:Release");
        if (!provider) throw new InvalidArgumentsError(subject, [NO_PROVIDER]);
        claim(subject, provider, `${namespace}/${name}`);
        const connection = pulumi.output(connectionOf(provider));
        const checked = connection.apply(({ kubeconfig, context }): pulumi.Resource[] => {
            if (kubeconfig || context) return [];
            throw new InvalidArgumentsError(subject, [EMPTY_PROVIDER]);
        });

        const { dependsOn } = pulumi.mergeOptions(options, { dependsOn: checked });
        const child = { parent: this, provider, dependsOn, deletedWith: options.deletedWith };
        const account = serviceAccount && { ...serviceAccount, name: serviceAccount.name ?? `helm-${name}` };
        const confined = account ? confine(resourceName, { ...account, namespace, createNamespace }, child) : {};
        const { digest, ...source } = sourceOf(spec, [this.urn, cluster?.id]);
        const mark = markOf(this);
        const description = mark.then((text) => (digest ? `${text} Chart digest ${digest.slice(0, 16)}.` : text));
        const settings = settingsOf(spec);

        this.release = new k8s.helm.v3.Release(
            resourceName,
            { name, description, values, ...source, ...settings },
            {
                ...pulumi.mergeOptions(child, confined),
                // A refresh reads the values of whichever revision is live, and cannot tell which of those are secret.
                additionalSecretOutputs: ["values"],
                hooks: recoveryHooks(resourceName, { name, namespace, mark, atomic: settings.atomic }, connection),
            },
        );
        this.registerOutputs();
    }
}

const installed = new Claims();

function claim(subject: string, provider: pulumi.ProviderResource, release: string): void {
    if (installed.take(provider, release)) return;
    const message = `the cluster has another release ${release}; rename one, or switch off the add-on that it is`;
    throw new InvalidArgumentsError(subject, [{ path: ["name"], message }]);
}

/** By the whole URN: a resource that has moved must not take over the release that its old self is about to uninstall. */
async function markOf(release: pulumi.Resource): Promise<string> {
    return `Managed by Pulumi as ${await urnOf(release)}.`;
}

function validate(subject: string, args: HelmReleaseArgs, cluster?: Cluster): ReleaseSpec {
    const notCluster = cluster && !cluster.foundation ? [{ path: ["cluster"], message: "must be a Cluster" }] : [];
    const spec = parse(subject, releaseSchema, args, notCluster);
    const problems = releaseProblems(spec);
    if (problems.length > 0) throw new InvalidArgumentsError(subject, problems);
    return spec;
}

function settingsOf(spec: ReleaseSpec): Omit<k8s.helm.v3.ReleaseArgs, "chart"> & { atomic: boolean } {
    return {
        namespace: spec.namespace,
        createNamespace: spec.createNamespace && !spec.serviceAccount,
        valueYamlFiles: spec.valueFiles.map((file) => new pulumi.asset.FileAsset(portablePath(file))),
        // Or a plugin before 4.30 would drop empty lists.
        allowNullValues: true,
        // Or Helm would keep the old values when the last one is removed.
        resetValues: true,
        skipAwait: !spec.wait,
        waitForJobs: spec.wait,
        timeout: spec.timeoutSeconds,
        atomic: spec.rollbackOnFailure ?? spec.wait,
        maxHistory: spec.maxHistory,
    };
}
