import { isReady, type Node, readyCondition } from "../kubernetes/objects";
import type { HealPolicy } from "./protocol";

export interface Healing {
    /** The UID of the Node that is being repaired. */
    patient?: string;
    /** When that repair began, or when the last one ended. */
    repairedAt?: number;
    /** Whether too many nodes are unready. */
    halted?: boolean;
    /** When that was last over. */
    resumedAt?: number;
}

/** One unready node is never too many, or a small pool would never heal. Nor is one that is starting a sign of a fault. */
function tooManyUnready(nodes: Node[], { maxUnreadyPercent, unreadySeconds }: HealPolicy, now: number): boolean {
    const isStarting = (node: Node): boolean =>
        readyCondition(node)?.status !== "Unknown" &&
        now - Date.parse(node.metadata.creationTimestamp) < unreadySeconds * 1000;
    const unready = nodes.filter((node) => !isReady(node) && !isStarting(node)).length;
    return unready > 1 && unready * 100 > maxUnreadyPercent * nodes.length;
}

function unreadySince(node: Node): number {
    return Date.parse(readyCondition(node)?.lastTransitionTime ?? node.metadata.creationTimestamp);
}

/** A cordon says that somebody is at work on the node. */
function needsRepair(node: Node): boolean {
    return !isReady(node) && !node.spec.unschedulable && node.spec.providerID !== undefined;
}

/** Repairs one node at a time. A fault of the whole cluster counts too, which a small pool alone would not show. */
export function nextHealing(
    policy: HealPolicy | false,
    healing: Healing,
    { pool, cluster, now }: { pool: Node[]; cluster: Node[]; now: number },
): Healing {
    if (!policy) return {};
    const halted = tooManyUnready(pool, policy, now) || tooManyUnready(cluster, policy, now);
    const next = { ...healing, halted, ...(healing.halted && !halted && { resumedAt: now }) };

    if (healing.patient) {
        const goesOn = !halted && pool.some((node) => node.metadata.uid === healing.patient && !isReady(node));
        return goesOn ? next : { ...next, patient: undefined, repairedAt: now };
    }
    if (halted || now - (healing.repairedAt ?? -Infinity) < policy.pauseSeconds * 1000) return next;

    // When a network comes back its nodes do not all report at once, so the last ones get their full time again.
    const isDue = (node: Node): boolean =>
        now - Math.max(unreadySince(node), next.resumedAt ?? 0) >= policy.unreadySeconds * 1000;
    const [first] = pool
        .filter((node) => needsRepair(node) && isDue(node))
        .sort((a, b) => unreadySince(a) - unreadySince(b));
    return first ? { ...next, patient: first.metadata.uid, repairedAt: now } : next;
}
