import type * as pulumi from "@pulumi/pulumi";
import { InvalidArgumentsError } from "../schema/problems";

/** The options of an add-on's objects. Without a provider they would go to the operator's current kubectl context. */
export function childOptions(
    subject: string,
    parent: pulumi.ComponentResource,
    { dependsOn, deletedWith }: pulumi.ComponentResourceOptions,
): pulumi.CustomResourceOptions {
    const provider = parent.getProvider("kubernetes:core/v1:Pod");
    if (provider) return { parent, provider, dependsOn, deletedWith };
    const message = "need a Kubernetes provider in the options, as in { provider: cluster.provider }";
    throw new InvalidArgumentsError(subject, [{ path: [], message }]);
}
