import { within } from "../differences";
import { code } from "../markdown";
import { counted, explained, groupBy, named, quoted } from "../phrases";
import { childOf, closest, protectionChanges, type Resource } from "../resources";
import { census } from "./members";
import { isRelease } from "./releases";
import { type Finding, ofKind, type Rule } from "./rule";

/** A whole cluster comes or goes with its guard. */
export const wholeClusters: Rule = (changes) =>
    ofKind(changes, "Guard", "create", "delete").map(({ name, action, state }): Finding => {
        const nodes = census(ofKind(changes, "Member", action)) || "no nodes";
        const covers = changes.filter((it) => it.action === action);
        if (action === "delete") {
            return {
                text: `destroys the cluster ${code(name)}, its ${nodes}, and all in it`,
                isDestructive: true,
                covers,
            };
        }
        return {
            text: `creates the cluster ${code(name)} with ${nodes}, on Kubernetes ${quoted(state.inputs?.kubernetesVersion)}`,
            covers: covers.filter((it) => !isRelease(it) && (closest(it, "Cluster") ?? closest(it, "NodePool"))),
        };
    });

export const restores: Rule = (changes) =>
    ofKind(changes, "Bootstrap", "update", "replace")
        .filter(({ state, differences }) => state.inputs?.restore && within(differences, "restore").length > 0)
        .map((bootstrap) => ({
            text: `restores etcd from a backup, and so loses every later change${explained(within(bootstrap.differences, "restore"))}`,
            isDestructive: true,
            covers: [bootstrap],
        }));

export const protection: Rule = (changes) =>
    [...groupBy(changes.filter(protectionChanges), ({ state }) => Boolean(state.protect))].map(([isOn, resources]) => {
        const guard = resources.find(({ kind }) => kind === "Guard");
        const what = guard
            ? `the cluster ${code(guard.name)}`
            : `${counted(resources.length, "resource")} (${named(resources.map(({ name }) => name))})`;
        return {
            text: isOn ? `protects ${what} from deletion` : `**lifts the protection** of ${what} from deletion`,
            covers: resources.filter(({ action }) => action === "same"),
        };
    });

export const certificates: Rule = (changes) =>
    changes
        .filter((it) => it.parent?.kind === "Pki" && it.type.endsWith(":LocallySignedCert") && it.action === "replace")
        .map((it) => ({ text: `renews the certificate ${code(it.name)}`, covers: [it] }));

/** What follows from changes that other rules name. */
export const bookkeeping: Rule = (changes) => {
    const follows = (it: Resource): boolean =>
        !it.state.custom ||
        ["Readiness", "Protection", "Roster", "Quorum", "OpenstackSweeper", "OpenstackTrust"].includes(it.kind ?? "") ||
        (it.action === "update" && ["Guard", "HostKey"].includes(it.kind ?? "")) ||
        (it.kind === "Bootstrap" &&
            it.differences.every(({ path }) => path[0] !== "restore") &&
            it.action === "update") ||
        (it.action === "update" && it.type === "pulumi:providers:kubernetes" && !!childOf(it.parent ?? it, "Guard"));
    return [{ covers: changes.filter(follows) }];
};
