import { randomBytes } from "node:crypto";

/** A Node's name. Its server and its port have the cluster's name before it. */
export function newNodeName(pool: string): string {
    return `${pool}-${randomBytes(3).toString("hex")}`;
}

/** Undefined unless the name is that of an elastic server, or port, of this cluster. */
export function poolOf(cluster: string, name: string): string | undefined {
    return name.startsWith(`${cluster}-`) ? /^(.+)-[\da-f]{6}$/.exec(name.slice(cluster.length + 1))?.[1] : undefined;
}

export function serverIdOf(providerId: string): string | undefined {
    return /^openstack:\/\/\/([-\da-f]{36})$/.exec(providerId)?.[1];
}

export function providerIdOf(serverId: string): string {
    return `openstack:///${serverId}`;
}
