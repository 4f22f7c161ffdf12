import { randomBytes } from "node:crypto";
import { defineProvider } from "../../../engine/provider";
import { removeNetwork } from "../hosts/network";

export interface WorkspaceInputs {
    nodeCidr: string;
}

export interface WorkspaceOutputs {
    network: string;
}

/**
 * Makes nothing, but puts a unique name for the network in the state before anything carries it. So the next run
 * finds what a killed one left, no other stack does, and a destroy also sweeps up what the state has forgotten.
 */
export const provider = defineProvider<WorkspaceInputs, WorkspaceOutputs>({
    refusals: (olds, news) =>
        olds.nodeCidr === news.nodeCidr
            ? []
            : [
                  `nodeCidr cannot change from ${olds.nodeCidr} to ${news.nodeCidr}: set it back, or destroy the stack first`,
              ],
    create: async () => ({ network: randomBytes(8).toString("hex") }),
    delete: ({ network }) => removeNetwork(network),
});
