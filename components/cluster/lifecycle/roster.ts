import { defineProvider } from "../../engine/provider";

export interface RosterInputs {
    hostnames: string[];
}

export interface RosterOutputs {
    revision: number;
    /** By host name. */
    slots: Record<string, number>;
}

/**
 * Notes changes to the set of a group's nodes before any joins. A resize of the control plane that fails halfway and is
 * then taken back leaves `Quorum` with the seats that it had, and the revision is what tells it that there is work to do.
 */
export const provider = defineProvider<RosterInputs, RosterOutputs>({
    create: async ({ hostnames }) => ({ revision: 1, slots: assignSlots(hostnames, {}) }),
    update: async ({ revision, slots }, { hostnames }) => ({
        revision: revision + 1,
        slots: assignSlots(hostnames, slots),
    }),
});

/** Who stays keeps their slot. Newcomers take those of who leaves, and so their zones, and then the lowest free ones. */
export function assignSlots(hostnames: string[], before: RosterOutputs["slots"]): RosterOutputs["slots"] {
    const kept = new Set(hostnames.map((hostname) => before[hostname]));
    const candidates = new Set([...Object.values(before).sort((a, b) => a - b), ...hostnames.keys()]);
    const free = [...candidates].filter((slot) => !kept.has(slot));
    return Object.fromEntries(hostnames.map((hostname) => [hostname, before[hostname] ?? (free.shift() as number)]));
}
