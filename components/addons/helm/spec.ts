import { valid } from "semver";
import { z } from "zod";
import { input } from "../../schema/input";
import { certificates, dnsName } from "../../schema/names";
import { switchable } from "../../schema/switchable";

const text = z.string().min(1, "must not be empty");
const withoutLogin = (url: string): boolean => !/^\w+:\/\/[^/]*@/.test(url);
const LOGIN_IN_URL = "must not hold a user name or password; use credentials";

const exactVersion = z
    .string()
    .refine(
        (version) => valid(version) !== null,
        "must be a full version such as 1.2.3, so that it never changes unasked",
    );

const kubernetesName = z
    .string()
    .regex(/^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$/, "must be up to 63 lower-case letters, digits and hyphens");

/** Where a chart comes from. */
const sourceShape = {
    /**
     * A name in `repository`, an `oci://` address, or a folder or archive such as `./charts/web`.
     * @default in an add-on, its own
     */
    chart: text.refine(withoutLogin, LOGIN_IN_URL),
    /** The `https://` or `oci://` URL under which `chart` is found. @default none, or an add-on's own */
    repository: z
        .url({ protocol: /^(?:https?|oci)$/, error: "must be an https://, http:// or oci:// URL" })
        .refine(withoutLogin, LOGIN_IN_URL)
        .optional(),
    /**
     * The chart's exact version. Required, except of a folder or archive, which has its own.
     * @default none, or an add-on's own
     */
    version: exactVersion.optional(),
    /** The login for the repository or registry. @default none */
    credentials: z
        .strictObject({
            /** The user. */
            username: input(text),
            /** The password or token. Kept secret. */
            password: input(text),
        })
        .optional(),
    /** The authority that signed the repository's or registry's certificate, as PEM. @default the system's */
    caCertificate: input(certificates).optional(),
};

export type Values = Record<string, unknown>;

const values = input(z.record(z.string(), z.unknown()));

/** What a user can change about the chart behind an add-on, for instance to take it from a mirror. */
export const chartOverridesSchema = z
    .strictObject({
        ...sourceShape,
        /** Merged over the add-on's own values. @default {} */
        values,
    })
    .partial();

export type ChartOverrides = z.output<typeof chartOverridesSchema>;

/** Helm's own limit. */
const releaseName = z
    .string()
    .regex(/^[a-z0-9](?:[-a-z0-9]{0,51}[a-z0-9])?$/, "must be up to 53 lower-case letters, digits and hyphens");

const serviceAccount = z.strictObject({
    /** Its name. @default "helm-" and the release's name */
    name: dnsName.optional(),
    /** Give false to use one that exists, with the rights that it has. @default true */
    create: z.boolean().default(true),
    /** The ClusterRole whose rights a created one gets, inside the namespace only. @default "admin" */
    clusterRole: text.default("admin"),
});

export const releaseSchema = z.strictObject({
    ...sourceShape,
    /** The name that Helm knows it by. @default the resource's name */
    name: releaseName.optional(),
    /** Where it is installed. @default "default" */
    namespace: kubernetesName.default("default"),
    /** Creates the namespace if it is missing. It stays when the release goes. @default true */
    createNamespace: z.boolean().default(true),
    /** Values, at any depth of which may be inputs and secrets. They win over those of files. @default {} */
    values: values.default({}),
    /** YAML files of values, by their paths from the program's folder. Later ones win. @default [] */
    valueFiles: z.array(text).default([]),
    /** Makes a secret of every value, for files that hold passwords. @default false */
    secretValues: z.boolean().default(false),
    /** Waits until its pods, Jobs and Services are ready. @default true */
    wait: z.boolean().default(true),
    /** The limit on that wait, and on each hook. @default 300 */
    timeoutSeconds: z.int().min(1, "must be at least 1").default(300),
    /** Undoes an install or upgrade that fails. @default the same as `wait` */
    rollbackOnFailure: z.boolean().optional(),
    /** How many revisions the cluster keeps. @default 10 */
    maxHistory: z.int().min(3, "must be at least 3, to have a revision to roll back to").default(10),
    /** Installs it as a ServiceAccount that has rights in its namespace only. @default false */
    serviceAccount: switchable(serviceAccount).default(false),
});

/** Releases by name, as a stack file lists them. */
export const releaseListSchema = z.record(
    releaseName,
    z.strictObject({
        ...releaseSchema.shape,
        /** The releases that must be ready first. @default [] */
        after: z.array(z.string()).default([]),
    }),
);

export type ReleaseSpec = z.output<typeof releaseSchema>;
export type ServiceAccountSpec = z.output<typeof serviceAccount>;

export const helmClientSchema = switchable(
    z.strictObject({
        /** Helm's version, 3 or 4. @default "4.2.4" */
        version: exactVersion.overwrite((version) => version.replace(/^v/, "")).default("4.2.4"),
    }),
);
