import { connect, createServer, type Server } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { cniConfig } from "../../../components/infrastructure/local/cni";
import * as hosts from "../../../components/infrastructure/local/hosts";
import { type AwsCloud, PORT } from "./cloud";

const POLL_MS = 1500;
const [NODE_CIDR, POD_CIDR] = ["10.10.0.0/16", "10.244.0.0/16"];

/** This machine's address on the hosts' network. */
export const TEST_ADDRESS = "10.10.0.2";
/** Where hosts find moto and its metadata service. */
export const ENDPOINT = `http://${TEST_ADDRESS}:${PORT}`;

/**
 * Gives each instance of a VPC with the default range a local host that boots its user-data, with a bridge CNI.
 * Each network load balancer gets HAProxy, and each Elastic IP a forwarder for SSH. Security groups are not enforced.
 */
export class DataPlane {
    readonly network = `aws-${process.pid}`;
    /** While it is false, new hosts join but do not get Ready. */
    givesPodNetwork = true;
    readonly #hosts = new Map<string, hosts.Host>();
    readonly #forwarders = new Map<string, Server>();
    readonly #balancers = new Map<string, string>();
    #running: Promise<void>;
    #stopped = false;

    constructor(
        private readonly cloud: AwsCloud,
        /** Container images for the control planes. */
        private readonly archives: string[],
    ) {}

    async start() {
        await hosts.createNetwork({ name: this.network, cidr: NODE_CIDR });
        this.#running = this.follow();
        return this;
    }

    async stop() {
        this.#stopped = true;
        await this.#running;
        for (const server of this.#forwarders.values()) server.close();
        await hosts.removeNetwork(this.network);
    }

    private async follow() {
        while (!this.#stopped) {
            await this.step().catch((error) => console.error("data plane:", error));
            await sleep(POLL_MS);
        }
    }

    private async step() {
        const { instances, balancers } = await this.cloud.machines();
        for (const [id, host] of this.#hosts) {
            if (instances.some((instance) => instance.id === id)) continue;
            await hosts.removeHost(host);
            this.#hosts.delete(id);
        }
        await Promise.all(instances.filter(({ id }) => !this.#hosts.has(id)).map((instance) => this.boot(instance)));

        // moto's public addresses are on loopback.
        for (const { publicAddress, address } of instances) {
            if (!publicAddress?.startsWith("127.") || this.#forwarders.has(publicAddress)) continue;
            const server = createServer((client) => pipeline(client, connect(22, address), client, () => {}));
            this.#forwarders.set(publicAddress, server.listen(22, publicAddress));
        }
        for (const { name, address, targets } of balancers) {
            if ((this.#balancers.get(name) ?? "") === targets.join()) continue;
            const backends = targets.map((target) => ({ address: target }));
            await hosts.startBalancer({ network: this.network, name, address, backends });
            this.#balancers.set(name, targets.join());
        }
    }

    private async boot({ id, name, address, userData }) {
        const bytes = Buffer.from(userData, "base64");
        const host = await hosts.startHost({
            network: this.network,
            name: id,
            hostname: `ip-${address.replaceAll(".", "-")}`,
            // cloud-init would unpack it just the same, but a host's request holds text.
            userData: (bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString(),
            address,
            podCidr: POD_CIDR,
            imageArchives: name.includes("control-plane") ? this.archives : [],
        });
        this.#hosts.set(id, host);
        if (this.givesPodNetwork) await this.connectPods(id);
    }

    addressOf(instanceId: string) {
        return this.#hosts.get(instanceId).address;
    }

    async connectPods(id: string) {
        const host = this.#hosts.get(id);
        const write = 'mkdir -p /etc/cni/net.d && echo "$0" >/etc/cni/net.d/50-test.conflist';
        await hosts.runOnHost(host, ["sh", "-c", write, cniConfig(host.podRange)]);
    }
}
