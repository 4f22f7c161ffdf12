import type { dynamic } from "@pulumi/pulumi";
import { changed, defineProvider, UNKNOWN } from "../../../engine/provider";
import { sweep } from "../elastic/sweep";
import { fleetOf, type SweeperInputs } from "./sweeper";

export interface PoolInputs extends SweeperInputs {
    pool: string;
    minSize: number;
    maxSize: number;
    size: string;
    image: string;
    /** Why no server can be made of `size` and `image` today. */
    lack?: string;
}

/** Stands for the servers of an elastic pool. It is deleted after the settings without which the scaler makes none. */
export const provider: dynamic.ResourceProvider = {
    ...defineProvider<PoolInputs>({
        untracked: ["lack"],
        async create() {},
        delete: async (inputs) => sweep(await fleetOf(inputs), inputs.pool),
    }),
    // A flavor or an image that the cloud has retired since is only a warning.
    async check(olds: PoolInputs, news: PoolInputs) {
        const isWrong = news.lack && news.lack !== UNKNOWN && changed(olds, news, ["size", "image"]).length > 0;
        return { inputs: news, failures: isWrong ? [{ property: "", reason: `Pool ${news.pool}: ${news.lack}` }] : [] };
    },
};
