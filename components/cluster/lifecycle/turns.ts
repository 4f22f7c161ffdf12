import { Semaphore } from "async-mutex";
import type { NodeInputs } from "./node";

interface Queue {
    semaphore: Semaphore;
    /** The node whose failure stopped the group. */
    failed?: string;
}

const queues = new Map<string, Queue>();

/**
 * Runs work that disturbs a node, for at most `maxUnavailable` nodes of its group at once, and for none after one
 * has failed. The engine starts all updates and deletes together, and Pulumi's lock on the stack keeps other runs out.
 */
export function inTurn(member: Pick<NodeInputs, "name" | "api" | "rollout">, work: () => Promise<void>): Promise<void> {
    const key = `${member.api.server} ${member.rollout.group}`;
    const queue = queues.get(key) ?? { semaphore: new Semaphore(member.rollout.maxUnavailable) };
    queues.set(key, queue);
    return queue.semaphore.runExclusive(async () => {
        if (queue.failed) throw new Error(`${member.name} was left as it is, because ${queue.failed} failed.`);
        try {
            await work();
        } catch (error) {
            queue.failed = member.name;
            throw error;
        }
    });
}
