import { setTimeout as sleep } from "node:timers/promises";

/** A failure that more waiting cannot cure. */
export class PermanentError extends Error {}

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;

/**
 * Repeats `attempt` until it stops throwing, and fails with its last error after `seconds`.
 * The pause is a fortieth of the time spent, so a short wait ends promptly and a long one polls rarely.
 */
export async function waitFor<T>(what: string, seconds: number, attempt: () => Promise<T>): Promise<T> {
    const start = Date.now();
    for (;;) {
        try {
            return await attempt();
        } catch (error) {
            if (error instanceof PermanentError) throw error;
            const elapsed = Date.now() - start;
            if (elapsed >= seconds * 1000) {
                throw new Error(`Gave up after ${seconds} s waiting for ${what}: ${(error as Error).message}`);
            }
            await sleep(Math.min(Math.max(elapsed / 40, FIRST_PAUSE_MS), LONGEST_PAUSE_MS));
        }
    }
}
