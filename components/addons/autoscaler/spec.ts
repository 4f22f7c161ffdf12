import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { labelKey, labelValue } from "../../kubernetes/labels";
import { factsFor, minorOf, SUPPORTED_MINORS } from "../../node/versions";
import { input } from "../../schema/input";
import { shortName } from "../../schema/names";
import { awsBackendSchema } from "./backend";
import { tuningSchema } from "./tuning";

const toleration = z.strictObject({
    /** The taint's key. @default any */
    key: z.string().optional(),
    /** Whether `value` counts. @default "Equal" */
    operator: z.enum(["Exists", "Equal"]).optional(),
    /** The taint's value. @default "" */
    value: z.string().optional(),
    /** The taint's effect. @default any */
    effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]).optional(),
});

export const autoscalerSchema = z
    .strictObject({
        /** The cluster's version, such as `1.36` or `1.36.5`. It picks the image. */
        kubernetesVersion: z.string().regex(/^1\.\d+(?:\.\d+)?$/, "must be a version such as 1.36"),
        /** The Auto Scaling groups to scale, and the right to. */
        aws: awsBackendSchema,
        /** The name of its objects. @default "cluster-autoscaler" */
        name: shortName(50).default("cluster-autoscaler"),
        /** It must exist. @default "kube-system" */
        namespace: input(z.string().regex(/^[a-z0-9][-a-z0-9]{0,62}$/, "must be a namespace's name")).default(
            "kube-system",
        ),
        /** Lets it reach a metadata service that pods cannot. @default false */
        hostNetwork: z.boolean().default(false),
        /** Where it runs. @default any node */
        nodeSelector: z.record(labelKey, input(labelValue)).optional(),
        /** As in a pod's spec. @default none */
        tolerations: z.array(toleration).optional(),
        ...tuningSchema.shape,
    })
    .refine(({ image, kubernetesVersion }) => image || SUPPORTED_MINORS.includes(minorOf(kubernetesVersion)), {
        path: ["image"],
        error: `is required for a Kubernetes version outside ${SUPPORTED_MINORS[0]} to ${SUPPORTED_MINORS.at(-1)}`,
    })
    .refine(({ expanders, priorities }) => !expanders || expanders.includes("priority") === Boolean(priorities), {
        path: ["priorities"],
        error: `must be given if, and only if, expanders has "priority"`,
    });

/** All but its way to the cloud. */
export type AutoscalerSpec = Omit<z.output<typeof autoscalerSchema>, "aws">;

export function imageOf({ image, kubernetesVersion }: AutoscalerSpec): pulumi.Input<string> {
    return image ?? `registry.k8s.io/autoscaling/cluster-autoscaler:v${factsFor(kubernetesVersion).autoscaler}`;
}
