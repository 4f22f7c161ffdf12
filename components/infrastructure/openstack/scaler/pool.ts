import { isEnding, type Fleet, KEYS, type Server, type Stock } from "./fleet";
import { bootFailureOf, type Instance, ofOrder, ofServer, type Order, ORDER_PREFIX } from "./instances";
import type { Model } from "./launch";
import { newNodeName, providerIdOf } from "./names";
import type { PoolSettings } from "./settings";

/** How long after a call that got no answer its server may still show. */
export const DOUBT_MS = 60_000;
const RETRY_MS = 60_000;
const SHUN_ZONE_MS = 1_800_000;
const DELETION_MS = 120_000;

/** One pool's servers as they were last seen, and what is still to be made. Its size is their sum. */
export class Pool {
    servers: Server[] = [];
    readonly orders = new Set<Order>();
    model?: Model;
    /** When each deletion was asked for. A list that was begun before one does not show it. */
    readonly #ended = new Map<string, number>();
    /** When a server last failed, by its zone. */
    readonly #failures = new Map<string | undefined, number>();

    constructor(
        public settings: PoolSettings,
        private readonly fleet: Fleet,
        private readonly now: () => number,
    ) {}

    get instances(): Instance[] {
        const made = this.servers.map((server) => ofServer(server, this.isEnding(server)));
        return [...made, ...[...this.orders].map(ofOrder)];
    }

    get staying(): Server[] {
        return this.servers.filter((server) => !this.isEnding(server));
    }

    get size(): number {
        return this.staying.length + this.orders.size;
    }

    grow(delta: number): void {
        const { name, max } = this.settings;
        if (delta < 1 || this.size + delta > max) {
            throw new Error(`${name} cannot grow by ${delta}: it has ${this.size} of at most ${max}`);
        }
        for (let count = 0; count < delta; count++) this.order();
    }

    /** Gives up servers that have not been made yet. */
    cancel(count: number): void {
        if (count < 1 || count > this.orders.size) {
            throw new Error(
                `${this.settings.name} cannot give up ${count} of the ${this.orders.size} still to be made`,
            );
        }
        for (const order of [...this.orders].slice(-count)) this.orders.delete(order);
    }

    /** Deletes nothing unless all are its own. */
    async remove(providerIds: string[]): Promise<void> {
        const servers = providerIds
            .filter((id) => !id.startsWith(ORDER_PREFIX))
            .map((id) => this.serverOf(id) ?? fail(`${id} is not a server of ${this.settings.name}`));
        for (const order of this.orders) if (providerIds.includes(ofOrder(order).id)) this.orders.delete(order);
        await Promise.all(servers.map((server) => this.end(server)));
    }

    async replace(providerId: string): Promise<void> {
        const server = this.serverOf(providerId);
        if (!server || this.isEnding(server)) return;
        const follows = { serverId: server.id, waitsUntil: Infinity };
        const order = this.size <= this.settings.max ? this.order({ follows }) : undefined;
        await this.end(server).catch((error: unknown) => {
            if (order) this.orders.delete(order);
            throw error;
        });
        follows.waitsUntil = this.now() + DELETION_MS;
    }

    order(details: Partial<Order> = {}): Order {
        const order = { nodeName: newNodeName(this.settings.name), ...details };
        this.orders.add(order);
        return order;
    }

    /** Takes in what the cloud has. */
    observe(servers: Server[]): void {
        const known = new Set(this.servers.filter(bootFailureOf).map(({ id }) => id));
        for (const server of servers.filter((one) => bootFailureOf(one) && !known.has(one.id))) {
            console.error(`${server.name} did not boot: ${bootFailureOf(server)}`);
            this.noteFailure(server.metadata[KEYS.zone]);
        }
        this.servers = servers;
        const names = new Set(servers.map(({ name }) => name));
        for (const order of this.orders) if (names.has(this.serverNameOf(order))) this.orders.delete(order);
        for (const id of this.#ended.keys()) if (!servers.some((server) => server.id === id)) this.#ended.delete(id);
    }

    /** Counts the creations that a killed predecessor may have under way. */
    inherit({ loosePorts }: Stock): void {
        for (const { name } of loosePorts) {
            const nodeName = name.slice(this.fleet.owner.name.length + 1);
            this.order({ nodeName, isInherited: true, doubtedUntil: this.now() + DOUBT_MS });
        }
    }

    /** Nova may accept a deletion, and then fail at it. */
    async repeatDeletions(): Promise<void> {
        for (const server of this.servers.filter((one) => !isEnding(one))) {
            if (this.now() < (this.#ended.get(server.id) ?? Infinity) + DELETION_MS) continue;
            this.#ended.set(server.id, this.now());
            await this.fleet.deleteServer(server);
        }
    }

    keepMinimum(): void {
        if (this.now() < Math.max(...this.#failures.values()) + RETRY_MS) return;
        while (this.size < this.settings.min) this.order();
    }

    noteFailure(zone?: string): void {
        this.#failures.set(zone, this.now());
    }

    /** Those in which no server has failed lately, or else all. */
    get goodZones(): string[] {
        const { zones } = this.settings;
        const good = zones.filter((zone) => this.now() > (this.#failures.get(zone) ?? -Infinity) + SHUN_ZONE_MS);
        return good.length > 0 ? good : zones;
    }

    serverNameOf({ nodeName }: Order): string {
        return `${this.fleet.owner.name}-${nodeName}`;
    }

    private serverOf(providerId: string): Server | undefined {
        return this.servers.find(({ id }) => providerIdOf(id) === providerId);
    }

    private isEnding(server: Server): boolean {
        return isEnding(server) || this.#ended.has(server.id);
    }

    private async end(server: Server): Promise<void> {
        console.log(`Deleting ${server.name}`);
        this.#ended.set(server.id, this.now());
        await this.fleet.deleteServer(server).catch((error: unknown) => {
            this.#ended.delete(server.id);
            throw error;
        });
    }
}

function fail(message: string): never {
    throw new Error(message);
}
