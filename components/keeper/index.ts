import { setTimeout as sleep } from "node:timers/promises";
import { inClusterApi } from "../kubernetes/in-cluster";
import { type Cloud, Keeper } from "./keeper";

export type { Cloud } from "./keeper";
export { KEEPER_RULES } from "./rbac";

const ROUND_MS = 10_000;

/** Looks after the elastic pools of the cluster that it runs in. It never ends, and logs what fails. */
export async function runKeeper(cloud: Cloud): Promise<never> {
    const keeper = new Keeper(inClusterApi(), cloud, console.log);
    for (;;) {
        await keeper.round(Date.now()).catch((error: Error) => console.error(error.message));
        await sleep(ROUND_MS);
    }
}
