import { Semaphore } from "async-mutex";
import type { NodeRef } from "./node";

interface Rollout {
    groups: Map<string, Semaphore>;
    /** The node whose failure stopped it. */
    failed?: string;
}

/** By the URL of the cluster's API. */
const rollouts = new Map<string, Rollout>();

/**
 * Runs work that disturbs a node, for at most `maxUnavailable` nodes of its group at once, and for no node of the
 * cluster after one has failed. The engine starts all updates and deletes together, and Pulumi's lock on the stack
 * keeps other runs out.
 */
export function inTurn(
    { name, api, rollout: { group, maxUnavailable } }: NodeRef,
    work: () => Promise<void>,
): Promise<void> {
    const rollout: Rollout = rollouts.get(api.server) ?? { groups: new Map() };
    const semaphore = rollout.groups.get(group) ?? new Semaphore(maxUnavailable);
    rollouts.set(api.server, rollout);
    rollout.groups.set(group, semaphore);
    return semaphore.runExclusive(async () => {
        if (rollout.failed) throw new Error(`${name} was left as it is, because ${rollout.failed} failed.`);
        try {
            await work();
        } catch (error) {
            rollout.failed = name;
            throw error;
        }
    });
}
