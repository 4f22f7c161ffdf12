import { z } from "zod";
import { helmClientSchema } from "../../addons/helm/spec";
import { input } from "../../schema/input";
import { certificates, DNS_NAME } from "../../schema/names";
import { isPlainObject } from "../../schema/parse";
import { backupSchema, restoreSchema } from "./backup";
import { groupShape, taints } from "./group";

/** A component's flags. Those that would cut the cluster off from its data or its identity are refused. */
function args(...managed: string[]): z.ZodDefault<z.ZodRecord<z.ZodString, ReturnType<typeof input<z.ZodString>>>> {
    const flag = z
        .string()
        .regex(/^[a-z][-a-z0-9]*$/, "must be the name of a flag without its dashes, such as max-requests-inflight")
        .refine((name) => !managed.includes(name), "is set by the cluster and cannot be overridden");
    return z.record(flag, input(z.string())).default({});
}

const text = input(z.string().min(1, "must not be empty"));

const apiName = z
    .string()
    .refine(
        (name) => DNS_NAME.test(name.replace(/^\*\./, "")),
        "must be a lower-case DNS name or an IPv4 address, without a port",
    );

const oidc = z.strictObject({
    /** The provider's issuer URL. */
    issuerUrl: input(z.url({ protocol: /^https$/, error: "must be an https:// URL" })),
    /** The audience that tokens must have. */
    clientId: text,
    /** The claim that names the user. @default "sub" */
    usernameClaim: text.optional(),
    /** Put before user names. @default the issuer URL and "#", except for the claim "email" */
    usernamePrefix: text.optional(),
    /** The claim that lists the user's groups. @default none */
    groupsClaim: text.optional(),
    /** Put before group names, so that the provider cannot name `system:masters`. @default "oidc:" */
    groupsPrefix: input(z.string()).default("oidc:"),
    /** The authority of the provider's certificate, as PEM. @default the system's authorities */
    caCertificate: input(certificates).optional(),
});

export const controlPlaneSchema = z.strictObject({
    /** 1, 3 or 5 nodes, named `control-plane-1` and so on, each with a member of etcd. @default 1 */
    count: z
        .int()
        .refine(
            (count) => [1, 3, 5].includes(count),
            "must be 1, 3 or 5: an even number of etcd members is no safer than one fewer",
        )
        .default(1),
    ...groupShape,
    /** Give `[]` to let any pod run on the control plane. @default ["node-role.kubernetes.io/control-plane:NoSchedule"] */
    taints: taints.default(["node-role.kubernetes.io/control-plane:NoSchedule"]),
    /** Puts the `helm` command, with shell completion, on each control plane. @default false */
    helmClient: helmClientSchema.default(false),
    /** Scheduled snapshots of etcd. @default every six hours, on the control planes' own disks */
    backup: backupSchema.prefault({}),
    /** Starts the cluster again from a backup, once all control planes are lost. Each new value restores once. @default none */
    restore: restoreSchema.optional(),
    /** kube-apiserver. @default {} */
    apiServer: z
        .strictObject({
            /** Further DNS names and addresses for its certificate. @default [] */
            names: z.array(input(apiName)).default([]),
            /** Accepts the tokens of an OpenID Connect provider. @default none */
            oidc: oidc.optional(),
            /** The fields of an audit Policy. @default metadata of every change, and of reads by users and workloads */
            auditPolicy: z
                .looseObject({
                    /** The first that matches a request sets what is logged of it. */
                    rules: z.array(z.unknown()).min(1, "needs a rule"),
                })
                .optional(),
            /** Further flags, without their dashes. @default {} */
            args: args(
                "encryption-provider-config",
                "etcd-servers",
                "etcd-prefix",
                "secure-port",
                "service-cluster-ip-range",
                "cloud-provider",
            ),
        })
        .prefault({}),
    /** kube-controller-manager. @default {} */
    controllerManager: z
        .strictObject({
            /** Further flags, without their dashes. @default {} */
            args: args("cluster-cidr", "service-cluster-ip-range"),
        })
        .prefault({}),
    /** kube-scheduler. @default {} */
    scheduler: z
        .strictObject({
            /** Fields of KubeSchedulerConfiguration. @default none */
            config: z
                .record(z.string(), z.unknown())
                .refine(({ extenders }) => !isPlainObject(extenders), "needs a list as its extenders")
                .optional(),
            /** Further flags, without their dashes. @default {} */
            args: args("config"),
        })
        .prefault({}),
    /** etcd. @default {} */
    etcd: z
        .strictObject({
            /** The tag of its image, such as `3.6.5-0`. @default kubeadm's choice */
            version: z
                .string()
                .regex(/^3\.\d+\.\d+(?:-\d+)?$/, "must be an image tag such as 3.6.5-0")
                .optional(),
            /** Further flags, without their dashes. @default {} */
            args: args("data-dir", "name", "initial-cluster", "initial-cluster-state", "force-new-cluster"),
        })
        .prefault({}),
});
