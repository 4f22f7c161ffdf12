import { ignoreStatus } from "../../../kubernetes/api";
import type { Named, Session } from "../api/session";
import { poolOf } from "./names";
import type { Owner } from "./settings";

/** The keys of a server's metadata. Nothing else says whose it is. */
export const KEYS = {
    cluster: "pulumi-kubeadm:cluster",
    pool: "pulumi-kubeadm:pool",
    port: "pulumi-kubeadm:port",
    zone: "pulumi-kubeadm:zone",
    serverGroup: "pulumi-kubeadm:server-group",
};

export interface Server extends Named {
    status: string;
    metadata: Record<string, string | undefined>;
    fault?: { message: string };
    "OS-EXT-STS:task_state"?: string | null;
    "OS-SRV-USG:launched_at"?: string | null;
}

export interface Port extends Named {
    device_id: string;
    fixed_ips: { ip_address: string }[];
}

export interface Stock {
    servers: Server[];
    /** Those whose server has gone, or is yet to come. */
    loosePorts: Port[];
}

export const isEnding = (server: Server): boolean =>
    server.status === "SOFT_DELETED" || /deleting/.test(server["OS-EXT-STS:task_state"] ?? "");

/** The elastic servers of one cluster, and their ports. It shows no others. */
export class Fleet {
    /** The description of each port. */
    readonly mark: string;

    constructor(
        readonly session: Session,
        readonly owner: Owner,
    ) {
        this.mark = `Of an elastic node of the cluster ${owner.id}`;
    }

    async stock(): Promise<Stock> {
        const { session, owner, mark } = this;
        const ports = await session.list<Port>("neutron", "/ports", { description: mark });
        const listed = await session.list<Server>("nova", "/servers/detail", { name: `^${owner.name}-` });
        const all = new Map(listed.filter(({ status }) => status !== "DELETED").map((one) => [one.id, one]));
        // The list lacks a server that was renamed, is kept after its deletion, or is in a cell that is down.
        for (const { device_id: id } of ports.filter((port) => port.device_id && !all.has(port.device_id))) {
            const server = await this.find(id);
            if (server) all.set(id, server);
        }
        const servers = [...all.values()].filter(({ metadata }) => metadata[KEYS.cluster] === owner.id);
        // Nor does it give the fault of a server for which no host was found.
        for (const server of servers.filter(({ status, fault }) => status === "ERROR" && !fault)) {
            server.fault = (await this.find(server.id))?.fault;
        }
        const taken = new Set(servers.map(({ metadata }) => metadata[KEYS.port]));
        const isOwn = (port: Port & { description?: string }): boolean => port.description === mark;
        return {
            servers,
            loosePorts: ports.filter((port) => isOwn(port) && !taken.has(port.id) && !all.has(port.device_id)),
        };
    }

    partOf({ servers, loosePorts }: Stock, pool: string): Stock {
        return {
            servers: servers.filter(({ metadata }) => metadata[KEYS.pool] === pool),
            loosePorts: loosePorts.filter(({ name }) => poolOf(this.owner.name, name) === pool),
        };
    }

    async find(id: string): Promise<Server | undefined> {
        const found = await this.session.get<{ server: Server }>("nova", `/servers/${id}`).catch(ignoreStatus(404));
        return found?.server.status === "DELETED" ? undefined : found?.server;
    }

    /** Its root volume goes with it. Its port is loose afterwards. */
    async deleteServer({ id }: Server): Promise<void> {
        await this.session.call("DELETE", "nova", `/servers/${id}`).catch(ignoreStatus(404));
    }

    /** Deletes these loose ports, and for good those servers that the cloud keeps for a while after their deletion. */
    async clear({ servers, loosePorts }: Stock): Promise<void> {
        for (const { id } of servers.filter(({ status }) => status === "SOFT_DELETED")) {
            const path = `/servers/${id}/action`;
            await this.session.call("POST", "nova", path, { forceDelete: null }).catch(ignoreStatus(404));
        }
        for (const port of loosePorts) await this.deletePort(port);
    }

    async deletePort({ id }: Port): Promise<void> {
        await this.session.call("DELETE", "neutron", `/ports/${id}`).catch(ignoreStatus(404));
    }
}
