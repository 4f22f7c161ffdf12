import { isDeepStrictEqual } from "node:util";
import { PermanentError } from "../../../engine/wait";
import { ApiError } from "../../../kubernetes/api";
import type { Cluster } from "./cluster";
import { type Fleet, KEYS, type Stock } from "./fleet";
import type { Order } from "./instances";
import { createPort, createServer, findModel, type Launch, type Model } from "./launch";
import { DOUBT_MS, type Pool } from "./pool";

const AT_ONCE = 10;
const MAX_LOST_CALLS = 3;

type Place = Pick<Launch, "zone" | "serverGroup">;

/**
 * Turns a pool's orders into servers. Each begins with a port, which outlasts a killed scaler and so tells the next
 * one that a server may be coming. Deleting that port makes sure that it no longer can.
 */
export class Builder {
    constructor(
        private readonly fleet: Fleet,
        private readonly cluster: Cluster,
        private readonly now: () => number,
    ) {}

    /** Deletes the ports for which no server is expected any more, and begins their orders anew. */
    async tidy(pool: Pool, { servers, loosePorts }: Stock): Promise<void> {
        const now = this.now();
        const doubted = [...pool.orders].filter((order) => order.doubtedUntil !== undefined);
        const overdue = doubted.filter(({ doubtedUntil = 0 }) => doubtedUntil <= now);
        const kept = new Set(doubted.filter((one) => !overdue.includes(one)).map((one) => pool.serverNameOf(one)));
        await this.fleet.clear({ servers, loosePorts: loosePorts.filter(({ name }) => !kept.has(name)) });
        for (const order of overdue) if (pool.orders.delete(order) && !order.isInherited) reorder(pool, order);
    }

    async build(pool: Pool): Promise<void> {
        const due = [...pool.orders].filter((order) => this.isDue(pool, order)).slice(0, AT_ONCE);
        if (due.length === 0 && pool.model) return;
        const model = await findModel(this.fleet.session, pool.settings).catch((error: Error) => {
            if (isRefusal(error)) for (const order of due) refuse(pool, order, error);
            throw error;
        });
        pool.model = model;
        const places: Place[] = pool.staying.map(({ metadata }) => ({
            zone: metadata[KEYS.zone],
            serverGroup: metadata[KEYS.serverGroup],
        }));
        const launches = due.map((order) => {
            const place = {
                zone: emptiest(pool.goodZones, places, "zone"),
                serverGroup: emptiest(pool.settings.serverGroupIds, places, "serverGroup"),
            };
            places.push(place);
            return this.launch(pool, order, model, place).catch((error: Error) => {
                console.error(`Cannot make ${pool.serverNameOf(order)}: ${error.message}`);
            });
        });
        await Promise.all(launches);
    }

    private isDue({ servers }: Pool, { failure, doubtedUntil, follows }: Order): boolean {
        const waits = follows && this.now() < follows.waitsUntil && servers.some(({ id }) => id === follows.serverId);
        return failure === undefined && doubtedUntil === undefined && !waits;
    }

    /** Where it fails, `tidy` deletes the port. */
    private async launch(pool: Pool, order: Order, model: Model, place: Place): Promise<void> {
        const { fleet, cluster } = this;
        const [{ nodeName }, { settings }] = [order, pool];
        const port = await createPort(fleet, settings, nodeName).catch((error: Error) => {
            if (isRefusal(error)) refuse(pool, order, error);
            throw error;
        });
        // Pulumi removes a pool's settings, and then its ports. So either it finds this port, or this finds no pool.
        const isCurrent = (await cluster.pools()).some((latest) => isDeepStrictEqual(latest, settings));
        if (!isCurrent || !pool.orders.has(order)) return fleet.deletePort(port);
        const token = await cluster.mintToken(nodeName);
        try {
            const server = await createServer(fleet, { ...place, nodeName, pool: settings, model, port, token });
            pool.observe([...pool.servers, server]);
            console.log(`Made ${server.name}`);
        } catch (error) {
            if (isRefusal(error)) refuse(pool, order, error as Error, place.zone);
            else order.doubtedUntil = this.now() + DOUBT_MS;
            throw error;
        }
    }
}

/** Whether the cloud has said no, and will not say otherwise soon. */
function isRefusal(error: unknown): boolean {
    if (error instanceof ApiError) return error.status < 500 && ![401, 408, 429].includes(error.status);
    return error instanceof PermanentError;
}

function refuse(pool: Pool, order: Order, { message }: Error, zone?: string): void {
    order.failure = message;
    // A quota is the same in every zone.
    pool.noteFailure(/quota/i.test(message) ? undefined : zone);
}

/** In the end the autoscaler must hear of it, or it would wait for this pool and try no other. */
function reorder(pool: Pool, { lostCalls = 0 }: Order): void {
    const order = pool.order({ lostCalls: lostCalls + 1 });
    if (order.lostCalls === MAX_LOST_CALLS) refuse(pool, order, new Error(`Nova failed ${MAX_LOST_CALLS} times over`));
}

function emptiest(choices: string[], taken: Place[], key: keyof Place): string | undefined {
    const count = (choice: string): number => taken.filter((place) => place[key] === choice).length;
    return choices.toSorted((one, other) => count(one) - count(other))[0];
}
