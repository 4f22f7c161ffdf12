import { groupBy, named } from "../phrases";
import { childOf, closest, type Resource, shortNameOf, treeOf } from "../resources";
import { pace } from "./members";
import type { Finding, Rule } from "./rule";

type Fate = "create" | "join" | "replace" | "delete";
type Role = "machine" | "worker" | "controlPlane";

const SENTENCES: Record<Fate, Record<Role, (names: string) => string>> = {
    create: {
        machine: (names) => `creates the machine ${names}`,
        worker: (names) => `adds ${names}`,
        controlPlane: (names) => `adds ${names} to the control plane and to etcd`,
    },
    join: {
        machine: (names) => `sets up ${names}`,
        worker: (names) => `joins ${names}`,
        controlPlane: (names) => `joins ${names} to the control plane and to etcd`,
    },
    replace: {
        machine: (names) => `replaces the machine ${names} and its disk`,
        worker: (names) => `drains ${names} and replaces the machine and its disk`,
        controlPlane: (names) => `takes ${names} out of etcd and replaces the machine and its disk`,
    },
    delete: {
        machine: (names) => `deletes the machine ${names} and its disk`,
        worker: (names) => `drains and removes ${names}`,
        controlPlane: (names) => `drains and removes ${names}, also from etcd`,
    },
};

/** Machines that come, go or are replaced. Each is many resources, of which a reviewer needs none. */
export const machines: Rule = (changes) => {
    const touched = new Set(changes.flatMap((change) => closest(change, "Machine") ?? []));
    const open = new Set(changes);
    const fated = [...touched].flatMap((machine) => {
        const fate = fateOf(machine, open);
        return fate ? [{ machine, fate, role: roleOf(machine) }] : [];
    });
    return [...groupBy(fated, ({ fate, role }) => `${fate} ${role}`).values()].map((group): Finding => {
        const [{ fate, role }] = group;
        const all = group.map(({ machine }) => machine);
        const isDestructive = fate === "delete" || fate === "replace";
        const members = all.flatMap((machine) => childOf(machine, "Member") ?? []);
        return {
            text: SENTENCES[fate][role](named(all.map(shortNameOf))) + (fate === "delete" ? pace(members) : ""),
            isDestructive,
            covers: all.flatMap(treeOf).filter(({ action }) => isDestructive || action === "create"),
        };
    });
};

function fateOf(machine: Resource, open: Set<Resource>): Fate | undefined {
    if (open.has(machine) && (machine.action === "create" || machine.action === "delete")) return machine.action;
    const stages = machine.children.filter((it) => open.has(it) && ["Setup", "Member"].includes(it.kind ?? ""));
    // Both are replaced when, and only when, the machine's ID changes.
    if (stages.some(({ action }) => action === "replace")) return "replace";
    // An earlier run stopped halfway, or a refresh found the Node gone.
    return stages.some(({ action }) => action === "create") ? "join" : undefined;
}

function roleOf(machine: Resource): Role {
    if (closest(machine, "ControlPlane")) return "controlPlane";
    return closest(machine, "NodePool") ? "worker" : "machine";
}
