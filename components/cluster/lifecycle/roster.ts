import { defineProvider } from "../../engine/provider";

export interface RosterInputs {
    controlPlanes: string[];
}

export interface RosterOutputs {
    revision: number;
}

/**
 * Counts changes to the set of control planes before any joins. A resize that fails halfway and is then taken back
 * leaves `Quorum` with the seats that it had, and this is what tells it that there is work to do.
 */
export const provider = defineProvider<RosterInputs, RosterOutputs>({
    create: async () => ({ revision: 1 }),
    update: async ({ revision }) => ({ revision: revision + 1 }),
});
