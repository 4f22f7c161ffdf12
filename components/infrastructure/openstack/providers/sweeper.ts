import { defineProvider } from "../../../engine/provider";
import { logIn } from "../api/log-in";
import { findOperator, type Selection } from "../api/operator";
import { sweep } from "../elastic/sweep";
import { Fleet } from "../scaler/fleet";
import type { Owner } from "../scaler/settings";

export interface SweeperInputs {
    selection: Selection;
    owner: Owner;
}

export async function fleetOf({ selection, owner }: SweeperInputs): Promise<Fleet> {
    return new Fleet(await logIn(findOperator(selection)), owner);
}

/**
 * Control planes depend on it, so a destroy reaches it when their servers have gone, and the scaler with them.
 * It then deletes all elastic servers, and needs nothing of the cluster for that.
 */
export const provider = defineProvider<SweeperInputs>({
    async create() {},
    delete: async (inputs) => sweep(await fleetOf(inputs)),
});
