import { isReady, type Node } from "../../kubernetes/objects";
import { kubeletVersionOf } from "../lifecycle/upgrade";
import { GENERATION_LABEL, type Revision, SETTINGS_LABEL, unmetParts } from "./revision";

/** A broken node with other `settings` than today's is outdated too, since those may be the cure. */
export function isOutdated(node: Node, wanted: Revision, settings: string): boolean {
    const { labels = {} } = node.metadata;
    const own = {
        generation: Number(labels[GENERATION_LABEL] ?? 1),
        kubernetesVersion: kubeletVersionOf(node),
        settings: labels[SETTINGS_LABEL],
    };
    return unmetParts(own, wanted).length > 0 || (!isReady(node) && own.settings !== settings);
}
