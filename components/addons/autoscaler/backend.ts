import type { core, rbac } from "@pulumi/kubernetes/types/input";
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { input } from "../../schema/input";
import { httpUrl } from "../../schema/names";
import type { Flags } from "../flags";

/** How the autoscaler reaches one kind of cloud. */
export interface Backend {
    flags: Flags;
    env: Record<string, pulumi.Input<string> | undefined>;
    /** The text of its `--cloud-config`. It is no secret. */
    config?: pulumi.Input<string>;
    /** Variables that are kept in a Secret. */
    secretEnv?: Record<string, pulumi.Input<string>>;
    accountAnnotations?: Record<string, pulumi.Input<string>>;
    sidecar?: Sidecar;
}

/** A program in the autoscaler's pod, for a cloud that the autoscaler does not know. They share a ServiceAccount. */
export interface Sidecar {
    container: core.v1.Container;
    volumes: core.v1.Volume[];
    /** For the autoscaler's own container. */
    mounts: core.v1.VolumeMount[];
    rules: Record<"cluster" | "namespace", rbac.v1.PolicyRule[]>;
}

const text = input(z.string().min(1, "must not be empty"));
const size = z.int().min(0, "must not be negative");

const listedGroup = z
    .strictObject({
        /** The name of the Auto Scaling group. */
        name: text,
        /** The fewest nodes, within the group's own bounds. */
        min: size,
        /** The most nodes, within the group's own bounds. */
        max: size,
    })
    .refine(({ min, max }) => min <= max, { path: ["max"], error: "must be at least min" });

export const awsEndpoints = z
    .strictObject({
        /** One URL for every service. @default each service's own in the region */
        services: input(httpUrl).optional(),
        /** The instance metadata service. @default "http://169.254.169.254" */
        metadata: input(httpUrl).optional(),
    })
    .prefault({});

export const awsBackendSchema = z
    .strictObject({
        /** Where the groups are. */
        region: text,
        /** Finds the groups tagged `k8s.io/cluster-autoscaler/enabled` and `k8s.io/cluster-autoscaler/<this>`. @default none */
        clusterName: input(z.string().regex(/^[^,=\s]+$/, "must hold no comma, equals sign or space")).optional(),
        /** Groups to scale whatever their tags. @default [] */
        groups: z.array(listedGroup).default([]),
        /** An IAM role for its ServiceAccount, where the cluster supports that, as EKS does. @default its node's role */
        roleArn: input(z.string().regex(/^arn:[-a-z]+:iam::\d+:role\/\S+$/, "must be the ARN of a role")).optional(),
        /** Keys to use in place of a role. They are kept in a Secret. @default none */
        accessKeys: z
            .strictObject({
                /** The access key's ID. */
                id: text,
                /** The secret access key. */
                secret: text,
            })
            .optional(),
        /** For a cloud that imitates AWS. @default AWS's own */
        endpoints: awsEndpoints,
    })
    .refine((aws) => aws.clusterName !== undefined || aws.groups.length > 0, "needs clusterName or groups")
    .refine((aws) => !(aws.roleArn && aws.accessKeys), "takes roleArn or accessKeys, not both");

type AwsBackend = z.output<typeof awsBackendSchema>;

export const AUTOSCALER_TAG_PREFIX = "k8s.io/cluster-autoscaler";

export function awsBackend(aws: AwsBackend): Backend {
    const { clusterName, groups, roleArn, accessKeys } = aws;
    const prefix = AUTOSCALER_TAG_PREFIX;
    return {
        flags: {
            "cloud-provider": "aws",
            "node-group-auto-discovery":
                clusterName && pulumi.interpolate`asg:tag=${prefix}/enabled,${prefix}/${clusterName}`,
            nodes: groups.map(({ name, min, max }) => pulumi.interpolate`${min}:${max}:${name}`),
        },
        env: awsEnvironment(aws),
        config: aws.endpoints.services && endpointOverrides(aws.region, aws.endpoints.services),
        secretEnv: accessKeys && { AWS_ACCESS_KEY_ID: accessKeys.id, AWS_SECRET_ACCESS_KEY: accessKeys.secret },
        accountAnnotations: roleArn ? { "eks.amazonaws.com/role-arn": roleArn } : undefined,
    };
}

/** The autoscaler ignores AWS_ENDPOINT_URL for these services. */
function endpointOverrides(region: pulumi.Input<string>, url: pulumi.Input<string>): pulumi.Output<string> {
    const section = (service: string): pulumi.Output<string> =>
        pulumi.interpolate`[ServiceOverride "${service}"]\nService=${service}\nRegion=${region}\nSigningRegion=${region}\nURL="${url}"\n`;
    return pulumi.concat(...["autoscaling", "ec2", "eks"].map(section));
}

/** As the AWS SDK reads it. */
export function awsEnvironment({ region, endpoints }: Pick<AwsBackend, "region" | "endpoints">): Backend["env"] {
    return {
        AWS_REGION: region,
        AWS_ENDPOINT_URL: endpoints.services,
        AWS_EC2_METADATA_SERVICE_ENDPOINT: endpoints.metadata,
    };
}
