import { Builder } from "./builder";
import type { Cluster } from "./cluster";
import type { Fleet, Stock } from "./fleet";
import { providerIdOf, serverIdOf } from "./names";
import { Pool } from "./pool";
import type { PoolSettings } from "./settings";

/** After this long without news of the cloud, the autoscaler is told to do nothing. */
const STALE_MS = 180_000;

/** Keeps all elastic pools of a cluster. Only `round` makes servers, and only one round runs at a time. */
export class Scaler {
    #pools = new Map<string, Pool>();
    #seenAt = -Infinity;
    /** The servers at the last look for Nodes that have none. */
    #checked?: Set<string>;
    readonly #builder: Builder;

    constructor(
        private readonly fleet: Fleet,
        private readonly cluster: Cluster,
        private readonly now = (): number => performance.now(),
    ) {
        this.#builder = new Builder(fleet, cluster, now);
    }

    get pools(): Pool[] {
        if (this.now() - this.#seenAt < STALE_MS) return [...this.#pools.values()];
        throw new Error("The scaler has no recent list of its servers; see the log of its container");
    }

    /** Whether a server is coming or going, so that the next round should follow soon. */
    get isBusy(): boolean {
        return [...this.#pools.values()]
            .flatMap((pool) => pool.instances)
            .some(({ status }) => status.instanceState !== "running" && !status.errorInfo);
    }

    poolOf(providerId: string): Pool | undefined {
        return this.pools.find((pool) => pool.instances.some(({ id }) => id === providerId));
    }

    async replace(providerId: string): Promise<void> {
        const pool = this.poolOf(providerId);
        if (pool) return pool.replace(providerId);
        // To return would have the keeper delete its Node.
        if (!(await this.isGone(providerId))) throw new Error(`${providerId} is not a server of an elastic pool`);
    }

    async round(): Promise<void> {
        const wanted = await this.cluster.pools();
        const stock = await this.fleet.stock();
        this.#pools = new Map(wanted.map((settings) => [settings.name, this.updated(settings, stock)]));
        this.#seenAt = this.now();
        // One pool's trouble must not hold up the others.
        for (const [name, pool] of this.#pools) {
            const report = (error: Error): void => console.error(`Pool ${name}: ${error.message}`);
            await this.#builder.tidy(pool, this.fleet.partOf(stock, name)).catch(report);
            await pool.repeatDeletions().catch(report);
            pool.keepMinimum();
            await this.#builder.build(pool).catch(report);
        }
        await this.deleteNodesWithoutServer(stock);
    }

    private updated(settings: PoolSettings, all: Stock): Pool {
        const stock = this.fleet.partOf(all, settings.name);
        const known = this.#pools.get(settings.name);
        const pool = known ?? new Pool(settings, this.fleet, this.now);
        if (!known) pool.inherit(stock);
        if (pool.settings.size !== settings.size || pool.settings.image !== settings.image) pool.model = undefined;
        pool.settings = settings;
        pool.observe(stock.servers);
        return pool;
    }

    /** A cloud controller does this too, where there is one. */
    private async deleteNodesWithoutServer({ servers }: Stock): Promise<void> {
        const present = new Set(servers.map(({ id }) => providerIdOf(id)));
        if (!this.#checked || [...this.#checked].some((id) => !present.has(id))) {
            for (const { name, providerId } of await this.cluster.nodes()) {
                if (!present.has(providerId) && (await this.isGone(providerId))) await this.cluster.deleteNode(name);
            }
        }
        const made = [...this.#pools.values()].flatMap((pool) => pool.servers.map(({ id }) => providerIdOf(id)));
        this.#checked = new Set([...present, ...made]);
    }

    private async isGone(providerId: string): Promise<boolean> {
        const id = serverIdOf(providerId);
        return id !== undefined && !(await this.fleet.find(id));
    }
}
