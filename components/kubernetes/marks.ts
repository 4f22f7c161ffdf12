import type { Taint } from "../node/kubeadm-config";
import type { Node } from "./objects";

export const TAINT_FORM = /^(?<key>[^=:]+)(?:=(?<value>[^:]*))?:(?<effect>[^:]*)$/;

/** The labels and taints that a stack gives a node. It may have others, which are left alone. */
export interface Marks {
    labels: Record<string, string>;
    taints: string[];
}

export function parseTaint(text: string): Taint {
    const { key = "", value, effect = "" } = TAINT_FORM.exec(text)?.groups ?? {};
    return { key, ...(value && { value }), effect };
}

/** A node holds one taint per key and effect. */
export function taintSlot({ key, effect }: Taint): string {
    return `${key}:${effect}`;
}

/** The merge patch that takes a node from the `old` marks to the `wanted` ones. It fails if the node changed since. */
export function marksPatch(node: Node, old: Marks, wanted: Marks): { metadata: object; spec: object } {
    const ours = new Set([...old.taints, ...wanted.taints].map(parseTaint).map(taintSlot));
    const others = (node.spec.taints ?? []).filter((taint) => !ours.has(taintSlot(taint)));
    const removed = Object.fromEntries(Object.keys(old.labels).map((key) => [key, null]));
    return {
        metadata: { resourceVersion: node.metadata.resourceVersion, labels: { ...removed, ...wanted.labels } },
        spec: { taints: [...others, ...wanted.taints.map(parseTaint)] },
    };
}

/** Those of `marks` that the node still has, with the values that it has. */
export function liveMarks(node: Node, marks: Marks): Marks {
    const taints = new Map(node.spec.taints?.map((taint) => [taintSlot(taint), taint.value ?? ""]));
    return {
        labels: Object.fromEntries(
            Object.entries(node.metadata.labels ?? {}).filter(([key]) => Object.hasOwn(marks.labels, key)),
        ),
        taints: marks.taints.filter((text) => {
            const taint = parseTaint(text);
            return taints.get(taintSlot(taint)) === (taint.value ?? "");
        }),
    };
}
