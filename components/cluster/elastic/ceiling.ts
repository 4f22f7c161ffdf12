import { defineProvider } from "../../engine/provider";
import { waitFor } from "../../engine/wait";
import { API_SECONDS, type NodeInputs } from "../lifecycle/node";
import { elasticNodes } from "./members";

export interface ElasticCeilingInputs extends Pick<NodeInputs, "api"> {
    pool: string;
    max: number;
}

/**
 * Comes before a pool's group, and stops a `max` below its size: the cloud may not end the surplus machines, and the
 * autoscaler would no longer count them. 0 passes, since that is how a pool is stopped from growing before its removal.
 */
export const provider = defineProvider<ElasticCeilingInputs>({
    untracked: ["api"],
    create: async () => {},
    async update(_olds, { api, pool, max }) {
        if (max === 0) return;
        const { length } = await waitFor("the API", API_SECONDS, () => elasticNodes(api, pool));
        if (length <= max) return;
        throw new Error(
            `Pool ${pool} has ${length} nodes, and an autoscale.max of ${max} would leave the surplus running for good. ` +
                `For now lower only min and drop any load policy, \`kubectl drain\` ${length - max} of them, and lower max once the autoscaler has removed those.`,
        );
    },
});
