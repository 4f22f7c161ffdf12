import type { ElasticRenewalInputs } from "../../cluster/elastic/renewal";
import { reasonsToRenew, type Revision } from "../../cluster/elastic/revision";
import { code } from "../markdown";
import { explained, named, quoted } from "../phrases";
import { closest, type Resource, shortNameOf, treeOf } from "../resources";
import { type Finding, ofKind, type Rule } from "./rule";

/** A cloud's group of machines, whose size the autoscaler sets. */
function isElasticGroup(resource: Resource): boolean {
    return resource.state.inputs?.maxSize !== undefined && closest(resource, "NodePool") !== undefined;
}

function poolOf(resource: Resource): string {
    return code(shortNameOf(closest(resource, "NodePool") ?? resource));
}

export const removedPools: Rule = (changes) =>
    ofKind(changes, "NodePool", "delete").map((pool) => {
        const covers = treeOf(pool);
        const machines = ofKind(covers, "Machine", "delete").map(shortNameOf);
        const lost = covers.some(isElasticGroup) ? "all its autoscaled nodes" : machines.length > 0 && named(machines);
        return lost
            ? { text: `removes the pool ${poolOf(pool)}: drains and removes ${lost}`, isDestructive: true, covers }
            : { text: `removes the empty pool ${poolOf(pool)}`, covers: [pool] };
    });

export const elasticPools: Rule = (changes) => [
    ...changes.filter(isElasticGroup).flatMap(groupFindings),
    ...changes.filter(({ kind }) => kind === "ElasticRenewal").map(renewalFinding),
    // The group's own line names the new maximum.
    ...ofKind(changes, "ElasticCeiling", "update").map((ceiling) => ({ covers: [ceiling] })),
    ...changes
        .filter((it) => it.action === "update" && it.type.endsWith(":LaunchTemplate") && closest(it, "NodePool"))
        .map((template) => ({
            text: `changes what new nodes of ${poolOf(template)} start from${explained(template.differences)}`,
            covers: [template],
        })),
];

function renewalFinding(renewal: Resource): Finding {
    const { revision, rollout, max } = renewal.state.inputs as unknown as ElasticRenewalInputs;
    const had = renewal.action === "update" && (renewal.old?.inputs?.revision as Revision);
    const reasons = had && max > 0 && reasonsToRenew(had, revision, quoted);
    if (!reasons) return { covers: [renewal] };
    const text = `drains and replaces the autoscaled nodes of ${poolOf(renewal)}, ${quoted(rollout.maxUnavailable)} at a time, ${reasons}`;
    return { text, isDestructive: true, covers: [renewal] };
}

function groupFindings(group: Resource): Finding[] {
    const { minSize, maxSize } = group.state.inputs ?? {};
    const pool = poolOf(group);
    const parts = treeOf(group.parent ?? group).filter((it) => it.action === group.action && !closest(it, "Machine"));
    switch (group.action) {
        case "create":
            return [
                {
                    text: `lets the pool ${pool} autoscale from ${quoted(minSize)} to ${quoted(maxSize)} nodes`,
                    covers: parts,
                },
            ];
        case "delete":
        case "replace": {
            const text = `${group.action}s the autoscaling group of ${pool}, and so all its nodes`;
            return [{ text, isDestructive: true, covers: parts }];
        }
        case "update": {
            // It only follows the template, which has a line of its own.
            const own = group.differences.filter(({ path }) => path[0] !== "launchTemplate");
            return [
                {
                    text: own.length > 0 ? `changes the autoscaling of ${pool}${explained(own)}` : undefined,
                    covers: [group],
                },
            ];
        }
        default:
            return [];
    }
}

/** A pool that starts with nodes is named by them. */
export const emptyPools: Rule = (changes) =>
    ofKind(changes, "NodePool", "create")
        .filter((pool) => !treeOf(pool).some((it) => it.kind === "Machine" || isElasticGroup(it)))
        .map((pool) => ({ text: `adds the empty pool ${poolOf(pool)}`, covers: [pool] }));
