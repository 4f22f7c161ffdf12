import { z } from "zod";
import { awsEndpoints } from "../../addons/autoscaler/backend";
import { systemShape } from "../../machine/spec";
import { cidr, isCidr, prefixLength } from "../../schema/cidr";
import { input } from "../../schema/input";
import { switchable } from "../../schema/switchable";
import { cloudControllerShape, ebsCsiShape, region } from "./addon-schemas";
import { IMAGE_RULE, INSTANCE_TYPE, INSTANCE_TYPE_RULE, isImage } from "./catalogue";

const DEFAULT_VPC_CIDR = "10.10.0.0/16";

const id = (prefix: string): z.ZodString =>
    z.string().regex(new RegExp(`^${prefix}-[0-9a-f]+$`), `must be an ID such as ${prefix}-0a1b2c3d`);
const instanceType = input(z.string().regex(INSTANCE_TYPE, INSTANCE_TYPE_RULE));
const policyArns = z
    .array(z.string().regex(/^arn:[-a-z]+:iam::\w+:policy\/\S+$/, "must be the ARN of a managed policy"))
    .default([]);

const tagKey = z
    .string()
    .regex(/^.{1,128}$/, "must have 1 to 128 characters")
    .refine((key) => !/^(?:aws:|kubernetes\.io\/|KubernetesCluster$|Name$)/.test(key), "is set by AWS or the cluster");

const ownVpc = z.strictObject({
    /** It needs DNS support and DNS host names. */
    id: input(id("vpc")),
    /** Its address range, which pods and Services must not overlap. */
    cidr,
    /** For the nodes: one per zone, each with a route to the internet or to your mirrors. */
    privateSubnetIds: z.array(input(id("subnet"))).min(1, "needs a subnet"),
    /** For the bastion and the API: one in each of the same zones. Needed unless `public` is false. @default [] */
    publicSubnetIds: z.array(input(id("subnet"))).default([]),
});

const awsShape = z.strictObject({
    /** Such as `eu-west-1`. It cannot change later. */
    region,
    /** Who may reach the API and SSH, such as `["203.0.113.0/24"]`. */
    allowedCidrs: z.array(cidr).min(1, "needs a range, or nobody could reach the cluster"),
    /** The zones of a new VPC. More can be added later. @default the region's zones a, b and c */
    zones: z.array(z.string()).min(1, "needs a zone").optional(),
    /** The range of a new VPC, from a /16 to a /20. It cannot change later. @default "10.10.0.0/16" */
    nodeCidr: cidr
        .refine(
            (range) => !isCidr(range) || (prefixLength(range) >= 16 && prefixLength(range) <= 20),
            "must be from a /16 to a /20",
        )
        .optional(),
    /** `single` costs less, but all zones then lose the internet with one. @default "per-zone" */
    natGateways: z.enum(["per-zone", "single"]).optional(),
    /** A VPC that exists, in place of a new one. Nothing in it is changed. @default none */
    vpc: ownVpc.optional(),
    /**
     * With `false` there is no bastion and no public address for the API, so Pulumi must run in the VPC or on a
     * network that is routed to it. It cannot change later. @default true
     */
    public: z.boolean().default(true),
    /** The machine through which nodes are reached over SSH. @default {} */
    bastion: z
        .strictObject({
            /** @default "t3.micro" */
            size: instanceType.default("t3.micro"),
            /** The account for people who log in to nodes through it. @default {} */
            adminUser: systemShape.adminUser,
        })
        .prefault({}),
    /** The instance type of machines that name no `size`. @default "t3.medium" */
    size: instanceType.default("t3.medium"),
    /** The image of machines that name none: an operating system or an AMI's ID. @default "ubuntu-24.04" */
    image: input(z.string().refine(isImage, IMAGE_RULE)).default("ubuntu-24.04"),
    /** The size of each node's encrypted gp3 disk, in GiB. Only new machines follow a change. @default 50 */
    diskGib: z.int().min(10, "must be at least 10").max(16384, "must be at most 16384").default(50),
    /** Managed IAM policies that nodes get besides their own rights. @default {} */
    policyArns: z
        .strictObject({
            /** @default [] */
            controlPlane: policyArns,
            /** @default [] */
            workers: policyArns,
        })
        .prefault({}),
    /** For everything that takes tags. @default {} */
    tags: z
        .record(tagKey, input(z.string().max(256, "must have at most 256 characters")))
        .refine((tags) => Object.keys(tags).length <= 30, "may hold 30 tags, since the cluster needs the rest of 50")
        .default({}),
    /** Whether a destroy deletes the volumes of PersistentVolumeClaims. Otherwise it lists them. @default false */
    deleteVolumes: z.boolean().default(false),
    /** Where nodes and controllers find AWS, for a cloud that imitates it. @default AWS's own */
    endpoints: awsEndpoints,
    /** The cloud controller, which initialises nodes and makes the load balancers of Services. @default {} */
    cloudController: z.strictObject(cloudControllerShape).prefault({}),
    /** The program that renews, heals and measures the nodes of elastic pools. @default {} */
    keeper: z
        .strictObject({
            /** Any image that has `node` 20 or later. @default a pinned release of docker.io/library/node */
            image: cloudControllerShape.image,
            /** Further environment variables, such as those of a proxy. @default {} */
            env: cloudControllerShape.env,
        })
        .prefault({}),
    /** The storage driver and its default StorageClass, or `false` for none. @default true */
    ebsCsi: switchable(z.strictObject(ebsCsiShape)).prefault(true),
});

export const awsSchema = awsShape.superRefine((args, context) => {
    const report = (path: PropertyKey[], message: string): void => context.addIssue({ code: "custom", path, message });
    for (const key of ["zones", "nodeCidr", "natGateways"] as const) {
        if (args.vpc && args[key]) report([key], "describes a new VPC, so it cannot go with vpc");
    }
    if (args.public && args.vpc?.publicSubnetIds.length === 0) {
        report(["vpc", "publicSubnetIds"], "needs a subnet, unless public is false");
    }
    for (const [index, zone] of (args.zones ?? []).entries()) {
        if (zone.slice(0, -1) === args.region && /[a-g]$/.test(zone)) continue;
        report(["zones", index], `must be a zone from ${args.region}a to ${args.region}g`);
    }
});

export type AwsInfrastructureArgs = z.input<typeof awsSchema>;
export type AwsSpec = z.output<typeof awsSchema>;

export function nodeCidrOf({ vpc, nodeCidr = DEFAULT_VPC_CIDR }: AwsSpec): string {
    return vpc?.cidr ?? nodeCidr;
}

/** Sorted, so that their order in the arguments means nothing. */
export function zonesOf({ region, zones = ["a", "b", "c"].map((letter) => region + letter) }: AwsSpec): string[] {
    return [...new Set(zones)].sort();
}
