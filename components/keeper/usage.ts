import type { Metadata, Node } from "../kubernetes/objects";
import type { LoadPolicy } from "./protocol";

export const NODE_METRICS = "/apis/metrics.k8s.io/v1beta1/nodes";

export interface NodeMetrics {
    metadata: Metadata;
    usage: Record<string, string>;
}

const SUFFIXES = new Map([
    ...["n", "u", "m", "", "k", "M", "G", "T", "P"].map((suffix, index) => [suffix, 1000 ** (index - 3)] as const),
    ...["Ki", "Mi", "Gi", "Ti", "Pi"].map((suffix, index) => [suffix, 1024 ** (index + 1)] as const),
]);

/** Of such as `250m` or `2Gi`. NaN if it is no quantity. */
export function amountOf(quantity = ""): number {
    const [, number, suffix = ""] = /^([\d.]+(?:e-?\d+)?)(\D*)$/.exec(quantity) ?? [];
    return Number(number) * (SUFFIXES.get(suffix) ?? NaN);
}

/** The sum of the shares that `kubectl top nodes` shows. It throws if one is missing, which would pass for idle. */
export function usedNodes(nodes: Node[], metrics: NodeMetrics[], metric: LoadPolicy["metric"]): number {
    const usages = new Map(metrics.map(({ metadata, usage }) => [metadata.name, usage[metric]]));
    return nodes.reduce((sum, { metadata, status }) => {
        const share = amountOf(usages.get(metadata.name)) / amountOf(status.allocatable?.[metric]);
        if (!Number.isFinite(share)) throw new Error(`there are no metrics of ${metadata.name}`);
        return sum + share;
    }, 0);
}
