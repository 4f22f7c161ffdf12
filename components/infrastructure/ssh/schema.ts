import { z } from "zod";
import { input } from "../../schema/input";
import { DNS_NAME, shortName } from "../../schema/names";

const HOST_KEY = /^(?:\S+\s+)?((?:ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d{3}) AAAA[A-Za-z0-9+/]{40,}={0,2})(?: .*)?$/;

const hostKey = input(
    z
        .string()
        .trim()
        .regex(HOST_KEY, "must be one public key, as in /etc/ssh/ssh_host_ed25519_key.pub: ssh-ed25519 AAAA…")
        .transform((line) => line.replace(HOST_KEY, "$1")),
);

const privateKey = input(
    z
        .string()
        .regex(/-----BEGIN (?:\w+ )?PRIVATE KEY-----/, "must be the text of a private key, not the name of a file")
        .transform((pem) => `${pem.replaceAll("\r\n", "\n").trim()}\n`),
);

const hostName = input(
    z.string().toLowerCase().regex(DNS_NAME, "must be a DNS name or an IPv4 address, without a user or a port"),
);
const user = input(z.string().regex(/^\w[-\w.@]*$/, "must be an account name such as ubuntu"));
const port = z.int().min(1, "must be from 1 to 65535").max(65535, "must be from 1 to 65535");

const bastion = z.strictObject({
    /** Its name or address. */
    host: hostName,
    /** Its public host key, as in `ssh-ed25519 AAAA…`. No other is accepted. */
    hostKey,
    /** Its SSH port. @default 22 */
    port: port.default(22),
    /** An account that may forward TCP. It needs no shell and no sudo. @default the infrastructure's `user` */
    user: user.optional(),
    /** The account's key. @default the infrastructure's `privateKey` */
    privateKey: privateKey.optional(),
});

const host = z.strictObject({
    /** The IPv4 address at which the other hosts reach it. It cannot change while the host is a node. */
    address: input(z.ipv4("must be an IPv4 address; a name to dial goes in `host`")),
    /** Its public host key, as in `ssh-ed25519 AAAA…`. No other is accepted. */
    hostKey,
    /** The name or address to dial, from the bastion if there is one. @default `address` */
    host: hostName.optional(),
    /** Its SSH port. @default the infrastructure's */
    port: port.optional(),
    /** The account to log in to. @default the infrastructure's */
    user: user.optional(),
    /** The account's key. @default the infrastructure's */
    privateKey: privateKey.optional(),
    /** The server to reach it through. @default the infrastructure's */
    bastion: bastion.optional(),
});

export const sshSchema = z.strictObject({
    /**
     * The machines, each under the name of its node: `control-plane-1`, `general-1` and so on. One that no node or
     * `Machine` asks for is left alone.
     */
    hosts: z.record(shortName(63), host).superRefine(refuseDoubles),
    /** Root, or an account with password-free sudo. @default "root" */
    user: user.default("root"),
    /** The account's private key, without a passphrase. It is kept secret. @default the keys of your SSH agent */
    privateKey: privateKey.optional(),
    /** The hosts' SSH port. @default 22 */
    port: port.default(22),
    /** The server to reach the hosts through. @default none */
    bastion: bastion.optional(),
    /**
     * Your load balancer, virtual address or DNS name for port 6443 of the control planes. It cannot change later.
     * @default the address of the control plane, which must then stay the only one
     */
    endpoint: z
        .strictObject({
            /** Its name or address, as the machine that runs Pulumi reaches it. */
            host: hostName,
            /** Its name or address, as the hosts reach it. @default `host` */
            internalHost: hostName.optional(),
            /** Its port. @default 6443 */
            port: port.default(6443),
        })
        .optional(),
});

/** Entries that are not known yet are caught later, by the host itself. */
function refuseDoubles(hosts: Record<string, z.output<typeof host>>, context: z.RefinementCtx): void {
    const advice = { address: "a machine can be one node only", hostKey: "a cloned machine needs keys of its own" };
    for (const key of ["address", "hostKey"] as const) {
        const holders = new Map<unknown, string>();
        for (const [name, entry] of Object.entries(hosts)) {
            const value = entry?.[key];
            const first = typeof value === "string" ? holders.get(value) : undefined;
            if (first === undefined) holders.set(value, name);
            else context.addIssue({ code: "custom", path: [name, key], message: `is ${first}'s too: ${advice[key]}` });
        }
    }
}

export type SshInfrastructureArgs = z.input<typeof sshSchema>;
export type SshSpec = z.output<typeof sshSchema>;
export type HostSpec = z.output<typeof host>;
