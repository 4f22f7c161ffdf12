import { defineProvider } from "../../engine/provider";

export interface RosterInputs {
    controlPlanes: string[];
}

export interface RosterOutputs {
    revision: number;
    /** By host name. */
    slots: Record<string, number>;
}

/**
 * Notes changes to the set of control planes before any joins. A resize that fails halfway and is then taken back
 * leaves `Quorum` with the seats that it had, and the revision is what tells it that there is work to do.
 */
export const provider = defineProvider<RosterInputs, RosterOutputs>({
    create: async ({ controlPlanes }) => ({ revision: 1, slots: assignSlots(controlPlanes, {}) }),
    update: async ({ revision, slots }, { controlPlanes }) => ({
        revision: revision + 1,
        slots: assignSlots(controlPlanes, slots),
    }),
});

/** Who stays keeps their slot, and a newcomer takes the lowest free one, so a successor gets its predecessor's zone. */
export function assignSlots(hostnames: string[], before: RosterOutputs["slots"]): RosterOutputs["slots"] {
    const taken = hostnames.map((hostname) => before[hostname]);
    const free = [...hostnames.keys()].filter((slot) => !taken.includes(slot));
    return Object.fromEntries(hostnames.map((hostname) => [hostname, before[hostname] ?? (free.shift() as number)]));
}
