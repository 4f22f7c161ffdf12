import type { Server } from "./fleet";
import { providerIdOf } from "./names";

/** A machine as the autoscaler sees it. It deletes one that has `errorInfo`, and tries other pools for a while. */
export interface Instance {
    id: string;
    status: { instanceState: "running" | "creating" | "deleting"; errorInfo?: ErrorInfo };
}

interface ErrorInfo {
    errorCode: string;
    errorMessage: string;
    instanceErrorClass: "outOfResources" | "other";
}

/** A server that is wanted, and that Nova does not list yet. */
export interface Order {
    nodeName: string;
    /** Why Nova, or Neutron, will not make it. */
    failure?: string;
    /** Until then it waits for its server to show, since the call to make that may have arrived. */
    doubtedUntil?: number;
    /** How many calls before this one's got no answer. */
    lostCalls?: number;
    /** Found as a loose port at the start. It is never carried out, since that may also be left of a deletion. */
    isInherited?: boolean;
    /** The server that it replaces, whose share of the quota it may need. */
    follows?: { serverId: string; waitsUntil: number };
}

export const ORDER_PREFIX = providerIdOf("ordered/");

export function ofOrder({ nodeName, failure }: Order): Instance {
    return { id: ORDER_PREFIX + nodeName, status: { instanceState: "creating", errorInfo: errorInfoOf(failure) } };
}

export function ofServer(server: Server, isEnding: boolean): Instance {
    const id = providerIdOf(server.id);
    if (isEnding) return { id, status: { instanceState: "deleting" } };
    const errorInfo = errorInfoOf(bootFailureOf(server));
    return {
        id,
        status: { instanceState: errorInfo || server.status === "BUILD" ? "creating" : "running", errorInfo },
    };
}

/** A server that breaks later has a Node with pods, which must be drained first. */
export function bootFailureOf(server: Server): string | undefined {
    if (server.status !== "ERROR" || server["OS-SRV-USG:launched_at"]) return undefined;
    return server.fault?.message ?? "Nova gives no reason";
}

function errorInfoOf(errorMessage?: string): ErrorInfo | undefined {
    if (errorMessage === undefined) return undefined;
    if (/quota|LimitExceeded/i.test(errorMessage)) {
        return { errorCode: "QuotaExceeded", errorMessage, instanceErrorClass: "outOfResources" };
    }
    return /No valid host|IpAddressGenerationFailure/i.test(errorMessage)
        ? { errorCode: "NoCapacity", errorMessage, instanceErrorClass: "outOfResources" }
        : { errorCode: "CreateFailed", errorMessage, instanceErrorClass: "other" };
}
