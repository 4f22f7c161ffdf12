import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Session } from "../../../components/infrastructure/openstack/api/session";
import type { Cluster } from "../../../components/infrastructure/openstack/scaler/cluster";
import { Fleet } from "../../../components/infrastructure/openstack/scaler/fleet";
import { Scaler } from "../../../components/infrastructure/openstack/scaler/scaler";
import type { PoolSettings } from "../../../components/infrastructure/openstack/scaler/settings";

const IDENTIFY = readFileSync(require.resolve("../../../components/infrastructure/openstack/elastic/identify.sh"));
const endpoint = (type: string) => ({ type, endpoints: [{ interface: "public", url: `http://${type}.test` }] });

export const OWNER = { name: "prod", id: "the-cluster" };

export function poolSettings(more: Partial<PoolSettings> = {}): PoolSettings {
    return {
        ...{ name: "batch", min: 0, max: 6, size: "small", image: "ubuntu", labels: {}, taints: [], zones: [] },
        ...{ networkId: "net", subnetId: "subnet", securityGroupIds: ["workers"], serverGroupIds: [] },
        userData: gzipSync(IDENTIFY).toString("base64"),
        configDrive: true,
        labellers: { cloudController: true, storage: true },
        ...more,
    };
}

/** Just enough of a cloud and a cluster, in memory and with a clock of their own. Its lists have pages of two. */
export class FakeCloud {
    servers = [];
    ports = [];
    nodes: { name: string; providerId: string }[] = [];
    now = 0;
    token = "first";
    /** May answer a call, such as `POST /servers`, in the cloud's place. `serve` has the cloud act on it. */
    intercept?: (call: string, serve: () => unknown) => [status: number, text?: string] | void;
    #tokens = 0;

    constructor(public pools = [poolSettings()]) {}

    async fleet() {
        const login = {
            authUrl: "http://keystone.test",
            applicationCredentialId: "id",
            applicationCredentialSecret: "s",
        };
        const session = await Session.open(login, async (address, { method, headers, body }) => {
            const url = new URL(address);
            const call = `${method} ${url.pathname.replace(/^\/v[\d.]+/, "")}`;
            const isLoggedIn = call === "POST /auth/tokens" || headers["x-auth-token"] === this.token;
            const serve = () => (isLoggedIn ? this.serve(call, url, body && JSON.parse(body)) : [401]);
            const [status, content = ""] = this.intercept?.(call, serve) || serve();
            const text = typeof content === "string" ? content : JSON.stringify(content);
            return { status: Number(status), text, headers: { "x-subject-token": this.token, "retry-after": "0" } };
        });
        return new Fleet(session, OWNER);
    }

    /** A scaler that has just been started, and has had its first round. */
    async start() {
        const cluster = {
            pools: async () => this.pools,
            mintToken: async () => `token-${++this.#tokens}`,
            nodes: async () => this.nodes,
            deleteNode: async (name: string) => void (this.nodes = this.nodes.filter((node) => node.name !== name)),
        };
        const scaler = new Scaler(await this.fleet(), cluster as unknown as Cluster, () => this.now);
        await scaler.round();
        return scaler;
    }

    /** Rounds that are half a minute apart. */
    async run(scaler: Scaler, rounds = 6) {
        for (; rounds > 0; rounds--) {
            await scaler.round();
            this.now += 30_000;
        }
    }

    private serve(call: string, url: URL, body): [number, object?] {
        const id = call.split("/")[2];
        const server = this.servers.find((one) => one.id === id);
        const page = (key: string, all: object[]) => {
            const start = Number(url.searchParams.get("marker"));
            url.searchParams.set("marker", `${start + 2}`);
            const links = start + 2 < all.length ? [{ rel: "next", href: url.href }] : [];
            return { [key]: all.slice(start, start + 2), [`${key}_links`]: links };
        };
        switch (call.replace(/[-\da-f]{36}/, "ID")) {
            case "POST /auth/tokens":
                return [201, { token: { catalog: ["compute", "network", "image"].map(endpoint) } }];
            case "GET /flavors/detail":
                return [200, { flavors: [{ id: "1", name: "small", vcpus: 2, ram: 1000, disk: 10 }] }];
            case "GET /os-availability-zone":
                return [200, { availabilityZoneInfo: [{ zoneName: "nova" }] }];
            case "GET /images":
                return [200, { images: [{ id: "2", name: "ubuntu" }] }];
            case "GET /ports":
                return [200, page("ports", this.ports)];
            case "GET /servers/detail": {
                const listed = ({ name, status }) =>
                    name.match(url.searchParams.get("name")) && status !== "SOFT_DELETED";
                return [
                    200,
                    page(
                        "servers",
                        this.servers.filter(listed).map((one) => ({ ...one, fault: undefined })),
                    ),
                ];
            }
            case "GET /servers/ID":
                return server ? [200, { server }] : [404];
            case "POST /ports": {
                const fixed_ips = [{ ip_address: `10.10.0.${this.ports.length + 2}` }];
                this.ports.push({ ...body.port, id: randomUUID(), device_id: "", fixed_ips });
                return [201, { port: this.ports.at(-1) }];
            }
            case "POST /servers": {
                const port = this.ports.find((one) => one.id === body.server.networks[0].port);
                if (!port || port.device_id) return [port ? 409 : 400];
                port.device_id = randomUUID();
                this.servers.push({
                    ...body.server,
                    id: port.device_id,
                    status: "ACTIVE",
                    hints: body["os:scheduler_hints"],
                });
                return [202, { server: { id: port.device_id } }];
            }
            case "DELETE /ports/ID":
                this.ports = this.ports.filter((one) => one.id !== id);
                return [204];
            case "DELETE /servers/ID":
            case "POST /servers/ID/action":
                this.servers = this.servers.filter((one) => one !== server);
                for (const port of this.ports) if (port.device_id === id) port.device_id = "";
                return [server ? 204 : 404];
        }
        throw new Error(`The fake cloud has no ${call}`);
    }
}

/** Keeps what the scaler logs out of the report. */
export function quietly(test: () => Promise<unknown>) {
    return async () => {
        const { log, error } = console;
        Object.assign(console, { log() {}, error() {} });
        await test().finally(() => Object.assign(console, { log, error }));
    };
}
