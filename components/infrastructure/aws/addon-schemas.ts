import { z } from "zod";
import { awsEndpoints } from "../../addons/autoscaler/backend";
import { extraFlags } from "../../addons/flags";
import { chartOverridesSchema } from "../../addons/helm/spec";
import { input } from "../../schema/input";

export const region = z.string().regex(/^[a-z]+(?:-[a-z]+)+-\d+$/, "must be a region such as eu-west-1");

/** What a cluster tells its add-ons. */
export const inClusterShape = {
    /** The `<name>` in the tag `kubernetes.io/cluster/<name>` of the cluster's instances. */
    clusterName: input(z.string().min(1, "must not be empty")),
    /** Where the cluster is. */
    region,
    /** For a cloud that imitates AWS. @default AWS's own */
    endpoints: awsEndpoints,
};

export const cloudControllerShape = {
    /** Its container image. @default the release for the cluster's minor version, from registry.k8s.io */
    image: input(z.string().min(1, "must not be empty")).optional(),
    /** Further flags, without their dashes. @default {} */
    args: extraFlags,
    /** Further environment variables, such as those of a proxy. @default {} */
    env: z.record(z.string(), input(z.string())).default({}),
};

export const ebsCsiShape = {
    ...chartOverridesSchema.shape,
    /** Whether its StorageClass, `gp3`, is the cluster's default. @default true */
    defaultClass: z.boolean().default(true),
};
