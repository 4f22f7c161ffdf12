import type { Resource } from "../resources";

/** One line of a review. */
export interface Finding {
    /** Markdown. Without it, the resources show only among the folded details. */
    text?: string;
    /** Whether it destroys a machine, or something that may hold data. */
    isDestructive?: boolean;
    /** The changes that it accounts for, which later rules do not see. */
    covers: Resource[];
}

/** Puts into words what it can of the changes to one cluster, or of those that belong to none. */
export type Rule = (changes: Resource[]) => Finding[];

export function ofKind(changes: Resource[], kind: string, ...actions: Resource["action"][]): Resource[] {
    return changes.filter((it) => it.kind === kind && actions.includes(it.action));
}
