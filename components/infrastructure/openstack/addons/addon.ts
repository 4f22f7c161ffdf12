import { Secret } from "@pulumi/kubernetes/core/v1/secret";
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { kubernetesVersion } from "../../../cluster/spec/cluster";
import type { DeepInput } from "../../../engine/dynamic-resource";
import { input } from "../../../schema/input";
import { shortName } from "../../../schema/names";
import type { Credentials } from "../api/credentials";
import { configFiles, type Sections } from "./cloud-conf";
import { cloudControllerShape, type CloudControllerSpec, credentialsSchema } from "./schema";

export const NAMESPACE = "kube-system";

/** What both add-ons must be told. */
export const addonShape = {
    /** The cluster's version, which picks the add-on's. */
    kubernetesVersion,
    /** Marks what it makes in the cloud. It must be unique in the project, and never change. */
    clusterName: input(shortName(80)),
    /** How it logs in. */
    credentials: credentialsSchema,
    /** Where a server learns about itself. @default {} */
    metadata: cloudControllerShape.metadata,
} satisfies z.ZodRawShape;

/** The name of a Secret with cloud.conf. New content gets a new name, which restarts the pods that mount it. */
export function createConfig(
    name: string,
    spec: { credentials: DeepInput<Credentials>; metadata: CloudControllerSpec["metadata"] },
    sections: DeepInput<Sections>,
    opts: pulumi.CustomResourceOptions,
): pulumi.Output<string> {
    const { searchOrder, requestTimeoutSeconds } = spec.metadata;
    const Metadata = { "search-order": searchOrder.join(","), "request-timeout": duration(requestTimeoutSeconds) };
    const stringData = pulumi
        .secret({ credentials: spec.credentials, sections })
        .apply((known) => configFiles(known.credentials, { ...(known.sections as Sections), Metadata }));
    const args = { metadata: { namespace: NAMESPACE }, immutable: true, stringData };
    return new Secret(name, args, { ...opts, replaceOnChanges: ["stringData"] }).metadata.name;
}

export function duration(seconds: number | undefined): string | undefined {
    return seconds === undefined ? undefined : `${seconds}s`;
}
