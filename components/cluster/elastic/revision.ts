import { createHash } from "node:crypto";
import { stringify } from "yaml";

/** A node gives itself these when it joins, and so says what it was made from. */
export const GENERATION_LABEL = "pulumi-kubeadm/generation";
export const SETTINGS_LABEL = "pulumi-kubeadm/settings";

/** What each node of a pool must have been made from. A part that is left out may be anything. */
export interface Revision {
    generation: number;
    kubernetesVersion?: string;
    /** A digest. */
    settings?: string;
}

export function digestOf(settings: object): string {
    const text = stringify(settings, { sortMapEntries: true, aliasDuplicateObjects: false });
    return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

export function unmetParts(had: Revision, wanted: Revision): (keyof Revision)[] {
    const parts = ["kubernetesVersion", "generation", "settings"] as const;
    return parts.filter((part) => wanted[part] !== undefined && wanted[part] !== had[part]);
}

/** Why a step from one revision to another replaces nodes, as in "for Kubernetes 1.36.5". Empty if it does not. */
export function reasonsToRenew(had: Revision, wanted: Revision, show: (value: unknown) => string = String): string {
    const words = {
        kubernetesVersion: `Kubernetes ${show(wanted.kubernetesVersion)}`,
        generation: `generation ${show(wanted.generation)}`,
        settings: "new settings",
    };
    const reasons = unmetParts(had, wanted).map((part) => words[part]);
    return reasons.length > 0 ? `for ${reasons.join(" and ")}` : "";
}
