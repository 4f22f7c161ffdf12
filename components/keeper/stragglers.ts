import type { Node } from "../kubernetes/objects";

/** A provider ID ends with the machine's own ID. What comes before may be spelt in several ways. */
function machineOf(providerId: string): string {
    return providerId.slice(providerId.lastIndexOf("/") + 1);
}

export function claims({ spec }: Node, providerId: string): boolean {
    return spec.providerID !== undefined && machineOf(spec.providerID) === machineOf(providerId);
}

/** Since when each of these machines has been without a Node. */
export function stragglers(
    known: Map<string, number> | undefined,
    { machines, cluster, now }: { machines: string[]; cluster: Node[]; now: number },
): Map<string, number> {
    const unjoined = machines.filter((id) => !cluster.some((node) => claims(node, id)));
    return new Map(unjoined.map((id) => [id, known?.get(id) ?? now]));
}
