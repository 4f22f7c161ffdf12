import { type Difference, type Path, within } from "../differences";
import { explained, groupBy, named, quoted } from "../phrases";
import { type Resource, shortNameOf } from "../resources";
import { census, pace } from "./members";
import { ofKind, type Rule } from "./rule";

/** What a change to the inputs under `path` does to live nodes. Without `say`, another aspect speaks for it. */
interface Aspect {
    path: Path;
    say?(nodes: Resource[], differences: Difference[]): string | undefined;
}

const names = (nodes: Resource[]): string => named(nodes.map(shortNameOf));

function quietly(verb: string): Aspect["say"] {
    return (nodes, differences) => `${verb} ${names(nodes)}${explained(differences)}`;
}

function inTurns(verb: string): Aspect["say"] {
    return (nodes, differences) => `${verb} ${names(nodes)}${pace(nodes)}${explained(differences)}`;
}

/** For each kind, the first aspect that matches a difference takes it. */
const ASPECTS: Record<string, Aspect[]> = {
    Member: [
        {
            path: ["kubernetesVersion"],
            say: (nodes, [version]) => `upgrades ${census(nodes)} to ${quoted(version?.after)}${pace(nodes)}`,
        },
        { path: ["controlPlane", "settings", "kubernetesVersion"] },
        { path: ["controlPlane", "settings"], say: inTurns("reconfigures and restarts") },
        { path: ["controlPlane", "backup"], say: quietly("changes the etcd backups of") },
        { path: ["kubelet"], say: inTurns("restarts the kubelet of") },
        {
            path: ["reboot"],
            say: (nodes, [reason]) =>
                reason?.after === undefined ? undefined : `drains and reboots ${names(nodes)}${pace(nodes)}`,
        },
        { path: ["isLeftCordoned"], say: (nodes) => `uncordons ${names(nodes)}` },
        { path: ["labels"], say: quietly("relabels") },
        { path: ["taints"], say: quietly("changes the taints of") },
        { path: ["secrets"] },
        { path: [], say: quietly("updates") },
    ],
    ElasticMembers: [
        { path: ["labels"], say: quietly("relabels the nodes of") },
        { path: ["taints"], say: quietly("changes the taints of the nodes of") },
        { path: ["awaited"] },
        { path: [], say: quietly("updates the pool") },
    ],
    Setup: [
        { path: ["node", "runtime", "kubernetesVersion"] },
        { path: ["node", "runtime"], say: quietly("changes the container runtime of") },
        { path: ["system"], say: quietly("changes the system of") },
        { path: ["secrets"] },
        { path: [], say: quietly("updates") },
    ],
};

/** Changes to nodes that stay. Nodes with the same change share a line. */
export const liveNodes: Rule = (changes) =>
    Object.entries(ASPECTS).flatMap(([kind, aspects]) => {
        const nodes = ofKind(changes, kind, "update").filter(({ differences }) => differences.length > 0);
        const aspectOf = (difference: Difference): Aspect | undefined =>
            aspects.find(({ path }) => within([difference], ...path).length > 0);
        const parts = nodes.flatMap((node) =>
            [...groupBy(node.differences, aspectOf)].map(([aspect, differences]) => ({ node, aspect, differences })),
        );
        return aspects.flatMap((aspect) => {
            const own = parts.filter((part) => part.aspect === aspect);
            // Nodes that an interrupted run left at different versions are still one upgrade.
            const keyOf = ({ differences }: (typeof own)[number]): string =>
                JSON.stringify(aspect.path[0] === "kubernetesVersion" ? differences[0].after : differences);
            return [...groupBy(own, keyOf).values()].map((group) => {
                const covers = group.map(({ node }) => node);
                return { text: aspect.say?.(covers, within(group[0].differences, ...aspect.path)), covers };
            });
        });
    });
