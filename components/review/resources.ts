import { type Difference, differencesOf } from "./differences";
import { parseUrn, type Preview, type State, type Step } from "./preview";

/** `forget` takes a resource out of the stack and leaves it in place. */
export type Action = "same" | "create" | "import" | "update" | "replace" | "delete" | "forget";

const ACTIONS: Record<string, Action> = {
    same: "same",
    create: "create",
    import: "import",
    update: "update",
    replace: "replace",
    delete: "delete",
    "delete-replaced": "delete",
};

/** A `replace` step speaks for these. Without one, a `delete-replaced` finishes what an interrupted run began. */
const REPLACEMENT_PARTS = new Set(["create-replacement", "import-replacement", "read-replacement", "delete-replaced"]);

/** These change nothing but Pulumi's view of the world. */
const LOOKS = new Set(["refresh", "read", "discard", "discard-replaced", "remove-pending-replace", "diff"]);

const OUR_TYPE = /^(?:kubeadm:\w+|pulumi-nodejs:dynamic\/kubeadm):(\w+)$/;

/** A resource and what the preview does to it. */
export interface Resource {
    type: string;
    /** The last part of its type, if the type is this library's. */
    kind?: string;
    name: string;
    action: Action;
    /** As it will be, or as it was if it goes. */
    state: State;
    old?: State;
    differences: Difference[];
    parent?: Resource;
    children: Resource[];
    /** The `Cluster` that it is part of, or lives in. */
    cluster?: Resource;
}

/** Every resource of a preview that succeeded, changed or not. */
export function resourcesOf({ steps = [], changeSummary }: Preview): Resource[] {
    if (steps.filter(({ op }) => op === "same").length < (changeSummary?.same ?? 0)) {
        throw new Error("The preview lacks the resources that do not change. Make it with --show-sames.");
    }
    const replaced = new Set(steps.filter(({ op }) => op === "replace").map(({ urn }) => urn));
    const counts = ({ op, urn }: Step): boolean => !LOOKS.has(op) && !(REPLACEMENT_PARTS.has(op) && replaced.has(urn));
    const byUrn = new Map<string, Resource>();
    // The last step counts: after a refresh, a resource that has vanished shows as a delete and then as a create.
    for (const step of steps.filter(counts)) {
        const isLeftOver = ACTIONS[step.op] === "delete" && step.oldState?.delete;
        byUrn.set(isLeftOver ? `${step.urn} ${step.oldState?.id}` : step.urn, resourceOf(step));
    }
    const resources = [...byUrn.values()];
    for (const resource of resources) {
        resource.parent = byUrn.get(resource.state.parent ?? "");
        resource.parent?.children.push(resource);
    }
    // A pool or a release that is made outside its cluster is tied to it only by the cluster's guard.
    const guardOf = (urn?: string): Resource | undefined => [byUrn.get(urn ?? "")].find((it) => it?.kind === "Guard");
    for (const resource of resources) {
        const { deletedWith, dependencies = [] } = resource.state;
        const pool = closest(resource, "NodePool");
        const guard = guardOf(deletedWith) ?? (pool && dependencies.map(guardOf).find(Boolean));
        (pool ?? resource).cluster ??= guard?.parent;
    }
    for (const resource of resources) {
        resource.cluster ??= closest(resource, "Cluster") ?? lineOf(resource).find((it) => it.cluster)?.cluster;
    }
    return resources;
}

function resourceOf(step: Step): Resource {
    const { type, name } = parseUrn(step.urn);
    const state = step.newState ?? step.oldState ?? { type };
    // An operation that a later engine brings is taken for the worst, not overlooked.
    const planned = ACTIONS[step.op] ?? "replace";
    const action = planned === "delete" && state.retainOnDelete ? "forget" : planned;
    const differences = action === "update" || action === "replace" ? differencesOf(step) : [];
    return { type, kind: OUR_TYPE.exec(type)?.[1], name, action, state, old: step.oldState, differences, children: [] };
}

/** The resource, then its ancestors. */
export function lineOf(resource: Resource): Resource[] {
    return resource.parent ? [resource, ...lineOf(resource.parent)] : [resource];
}

/** The resource and all that it holds. */
export function treeOf(resource: Resource): Resource[] {
    return [resource, ...resource.children.flatMap(treeOf)];
}

export function closest(resource: Resource, kind: string): Resource | undefined {
    return lineOf(resource).find((it) => it.kind === kind);
}

export function childOf(resource: Resource, kind: string): Resource | undefined {
    return resource.children.find((child) => child.kind === kind);
}

/** Its name without its cluster's, as in `general-4`. */
export function shortNameOf({ name, cluster }: Resource): string {
    return cluster && name.startsWith(`${cluster.name}-`) ? name.slice(cluster.name.length + 1) : name;
}

export function protectionChanges({ old, state }: Resource): boolean {
    return old !== undefined && Boolean(old.protect) !== Boolean(state.protect);
}
