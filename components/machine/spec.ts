import { posix } from "node:path";
import { z } from "zod";
import { MANAGEMENT_USER } from "../node/cloud-init";
import { input } from "../schema/input";
import { certificates, httpUrl, shortName } from "../schema/names";

const MAX_FILE_BYTES = 1024 * 1024;

const accountName = z.string().regex(/^[a-z_][-a-z0-9_]{0,31}$/, "must be a Linux account name such as ops");

const sshPublicKey = z
    .string()
    .trim()
    .regex(
        /^(?:ssh|ecdsa|sk)-[-\w@.]+ AAAA[A-Za-z0-9+/]{40,}={0,2}(?: [^\r\n\0]*)?$/,
        "must be one public key, as in the line of a .pub file: ssh-ed25519 AAAA…",
    );

const filePath = z
    .string()
    .refine(
        (path) => /^\/[^\0\n]*[^\0\n/]$/.test(path) && posix.normalize(path) === path,
        "must be a plain absolute path such as /etc/exports",
    );

const fileText = z
    .string()
    .refine((text) => Buffer.byteLength(text) <= MAX_FILE_BYTES, "is over 1 MiB; fetch it with a command instead");

const file = z.strictObject({
    /** Its text, up to 1 MiB. It may be a secret. */
    content: input(fileText),
    /** Its permissions, in octal. @default "0600" if the content is a secret, else "0644" */
    mode: z
        .string()
        .regex(/^0?[0-7]{3,4}$/, `must be octal text such as "0644"`)
        .optional(),
    /** `user` or `user:group`. @default "root:root" */
    owner: z
        .string()
        .regex(/^\w[-\w.]*(?::\w[-\w.]*)?$/, "must be user or user:group")
        .default("root:root"),
});

/** What a single machine or a whole pool can be given. */
export const machineShape = {
    /**
     * The infrastructure's name for a machine size: a flavor or an instance type. Only new machines follow a change.
     * @default the infrastructure's, if it has one
     */
    size: input(z.string().min(1, "must not be empty")).optional(),
    /** The operating system image. Only new machines follow a change. @default the infrastructure's */
    image: input(z.string().min(1, "must not be empty")).optional(),
};

export const customisationShape = {
    /** Packages to install with apt or dnf. One that is dropped from the list stays installed. @default [] */
    packages: z
        .array(input(z.string().regex(/^\w[-\w.+:=~*]*$/, "must be a package name such as nfs-common")))
        .default([]),
    /** Files to write, by absolute path. One that is dropped is deleted. @default {} */
    files: z.record(filePath, file).default({}),
    /** Bash commands to run as root, in order, after the files and packages. Each runs once per machine. @default [] */
    commands: z.array(input(fileText.transform((command) => command.replaceAll("\r\n", "\n")))).default([]),
};

export const systemShape = {
    /** The account for people. It has sudo and no password. @default "ops", with no keys */
    adminUser: z
        .strictObject({
            /** @default "ops" */
            name: accountName
                .refine((name) => name !== "root" && name !== MANAGEMENT_USER, "is taken; choose another name")
                .default("ops"),
            /** Further groups, made if they are missing. @default [] */
            groups: z.array(accountName).default([]),
            /** Public keys that may log in. @default [] */
            sshKeys: z.array(input(sshPublicKey)).default([]),
        })
        .prefault({}),
    ...customisationShape,
    /**
     * Certificate authorities to trust besides the system's, as PEM: those of private mirrors and registries.
     * @default none
     */
    caCertificates: input(certificates).optional(),
    /** An HTTP proxy for packages, downloads, images and `commands`. @default none */
    proxy: z
        .strictObject({
            /** It may hold a user name and password, and then should be a secret. */
            url: input(httpUrl),
            /** Hosts, domains and ranges to reach directly. A cluster adds its own. @default [] */
            noProxy: z.array(input(z.string().regex(/^[-\w.*:/]+$/, "must be one host, domain or range"))).default([]),
        })
        .optional(),
};

export const machineSchema = z.strictObject({
    /** Only a new machine follows a change. @default the resource's name */
    hostname: shortName(63),
    ...machineShape,
    ...systemShape,
});

export type MachineSpec = z.output<typeof machineSchema>;
