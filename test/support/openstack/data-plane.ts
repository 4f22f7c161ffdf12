import { connect, createServer, type Server } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { cniConfig } from "../../../components/infrastructure/local/cni";
import * as hosts from "../../../components/infrastructure/local/hosts";
import { liveNetwork } from "../../../components/infrastructure/local/hosts/records";
import { ip } from "../../../components/infrastructure/local/system/ip";
import { type Cloud, CLOUD_ADDRESS, type Tenant } from "./cloud";

/** The default `nodeCidr`. */
const NODE_NETWORK = { cidr: "10.10.0.0/20", machineAddress: "10.10.15.254" };
/** Where hosts reach this machine. */
export const TEST_ADDRESS = NODE_NETWORK.machineAddress;
const POLL_MS = 2000;
const FORWARDED_PORTS = [22, 6443];

export interface DataPlaneOptions {
    /** Container images for the control planes. */
    imageArchives?: string[];
    /** Runs on each new host. */
    onBoot?(host: hosts.Host): Promise<unknown>;
}

/**
 * Stands in for what the test cloud's fake drivers leave out. Each server of a project gets a local host that boots its
 * user-data at its port's address, with a bridge CNI. The API's listener gets HAProxy, and each floating IP a forwarder.
 * Security groups are not enforced.
 */
export class DataPlane {
    readonly network = `openstack-${process.pid}`;
    /** By their server's ID. */
    readonly hosts = new Map<string, hosts.Host>();
    readonly #forwarders = new Map<string, Server[]>();
    #backends = "";
    #running: Promise<void>;
    #stopped = false;

    constructor(
        private readonly cloud: Cloud,
        private readonly tenant: Tenant,
        private readonly options: DataPlaneOptions,
    ) {}

    async start() {
        const { cidr, machineAddress } = NODE_NETWORK;
        await hosts.createNetwork({ name: this.network, cidr, machineAddress });
        await ip(liveNetwork(this.network).pid, `route add ${CLOUD_ADDRESS} via ${machineAddress}`);
        this.#running = this.follow();
        return this;
    }

    async stop() {
        this.#stopped = true;
        await this.#running;
        this.closeFloatingIps();
        await hosts.removeNetwork(this.network);
    }

    /** Leaves the API to those who are on the nodes' network. */
    closeFloatingIps() {
        for (const server of [...this.#forwarders.values()].flat()) server.close();
    }

    host(hostname: string) {
        return [...this.hosts.values()].find((host) => host.hostname.endsWith(hostname));
    }

    private async follow() {
        while (!this.#stopped) {
            const start = Date.now();
            for (const step of [this.followServers, this.followBalancer, this.followFloatingIps]) {
                // What is being deleted may vanish between two calls. The next round sees that.
                await step.call(this).catch((error) => error.status === 404 || console.error("data plane:", error));
            }
            // On a busy machine, polling must leave the services time for their work.
            await sleep(Math.min(POLL_MS + 3 * (Date.now() - start), 10 * POLL_MS));
        }
    }

    private async followServers() {
        const servers = await this.tenant.api.list("nova", "/servers", { status: "ACTIVE" });
        for (const [id, host] of this.hosts) {
            if (servers.some((server) => server.id === id)) continue;
            await hosts.removeHost(host);
            this.hosts.delete(id);
        }
        await Promise.all(servers.filter(({ id }) => !this.hosts.has(id)).map((server) => this.boot(server)));
    }

    private async boot({ id, name }) {
        const { admin } = this.cloud;
        const { imageArchives, onBoot } = this.options;
        // Only an admin sees user-data, and only from this microversion on.
        const headers = { "x-auth-token": admin.key, "x-openstack-nova-api-version": "2.3" };
        const { server } = await (await fetch(`http://${CLOUD_ADDRESS}:8774/v2.1/servers/${id}`, { headers })).json();
        const userData = Buffer.from(server["OS-EXT-SRV-ATTR:user_data"] ?? "", "base64");
        if (userData.length === 0) return;
        const [port] = await admin.list<{ fixed_ips }>("neutron", "/ports", { device_id: id });
        const host = await hosts.startHost({
            network: this.network,
            name: id,
            hostname: name,
            // cloud-init would unpack it just the same, but a host's request holds text.
            userData: (userData[0] === 0x1f ? gunzipSync(userData) : userData).toString(),
            address: port.fixed_ips[0].ip_address,
            podCidr: "10.244.0.0/16",
            imageArchives: name.includes("control-plane") ? imageArchives : [],
        });
        this.hosts.set(id, host);
        const write = 'mkdir -p /etc/cni/net.d && echo "$0" >/etc/cni/net.d/50-test.conflist';
        await hosts.runOnHost(host, ["sh", "-c", write, cniConfig(host.podRange)]);
        await onBoot?.(host);
    }

    private async followBalancer() {
        const { api } = this.tenant;
        const listeners = await api.list<{ protocol_port; default_pool_id; loadbalancers }>(
            "octavia",
            "/lbaas/listeners",
        );
        const listener = listeners.find((one) => one.protocol_port === 6443 && one.default_pool_id);
        const members = listener
            ? await api.list<{ address; protocol_port }>("octavia", `/lbaas/pools/${listener.default_pool_id}/members`)
            : [];
        const backends = members.map(({ address, protocol_port: port }) => ({ address, port }));
        if (JSON.stringify(backends) === this.#backends) return;
        if (backends.length === 0) await hosts.removeBalancer({ network: this.network });
        else {
            const path = `/lbaas/loadbalancers/${listener.loadbalancers[0].id}`;
            const { loadbalancer } = await api.get<{ loadbalancer }>("octavia", path);
            await hosts.startBalancer({ network: this.network, address: loadbalancer.vip_address, backends });
        }
        this.#backends = JSON.stringify(backends);
    }

    private async followFloatingIps() {
        const found = await this.tenant.api.list<{ floating_ip_address; fixed_ip_address }>("neutron", "/floatingips");
        for (const { floating_ip_address: outer, fixed_ip_address: inner } of found) {
            if (!inner || this.#forwarders.has(outer)) continue;
            await ip("here", `address replace ${outer}/32 dev lo`);
            const forward = (port: number) =>
                createServer((client) => pipeline(client, connect(port, inner), client, () => {})).listen(port, outer);
            this.#forwarders.set(outer, FORWARDED_PORTS.map(forward));
        }
    }
}
