import { setTimeout as sleep } from "node:timers/promises";
import { waitFor } from "../../../engine/wait";
import { type Fleet, isEnding } from "../scaler/fleet";

const SWEEP_SECONDS = 900;
/** Also lets a server show whose creation was under way when its port was deleted. */
const PAUSE_MS = 3000;

/** Deletes the elastic servers of one pool, or else of all, with their ports and root volumes. */
export function sweep(fleet: Fleet, pool?: string, pauseMs = PAUSE_MS): Promise<void> {
    return waitFor("Nova to delete the elastic servers", SWEEP_SECONDS, async () => {
        const all = await fleet.stock();
        const stock = pool === undefined ? all : fleet.partOf(all, pool);
        const left = [...stock.servers, ...stock.loosePorts].map(({ name }) => name);
        if (left.length === 0) return;
        for (const server of stock.servers.filter((one) => !isEnding(one))) await fleet.deleteServer(server);
        await fleet.clear(stock);
        await sleep(pauseMs);
        throw new Error(`${left.join(", ")} still there`);
    });
}
