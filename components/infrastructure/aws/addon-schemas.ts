import { z } from "zod";
import { chartOverridesSchema } from "../../addons/helm/spec";
import { input } from "../../schema/input";

export const region = z.string().regex(/^[a-z]+(?:-[a-z]+)+-\d+$/, "must be a region such as eu-west-1");

export const cloudControllerShape = {
    /** Its container image. @default the release for the cluster's minor version, from registry.k8s.io */
    image: input(z.string().min(1, "must not be empty")).optional(),
    /** Further flags, without their dashes. @default {} */
    args: z
        .record(z.string().regex(/^[a-z][-a-z0-9]*$/, "must be a flag without its dashes"), input(z.string()))
        .default({}),
};

export const ebsCsiShape = {
    ...chartOverridesSchema.shape,
    /** Whether its StorageClass, `gp3`, is the cluster's default. @default true */
    defaultClass: z.boolean().default(true),
};
