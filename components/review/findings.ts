import { code } from "./markdown";
import { byName, groupBy } from "./phrases";
import { protectionChanges, type Resource } from "./resources";
import { bookkeeping, certificates, protection, restores, wholeClusters } from "./rules/cluster";
import { machines } from "./rules/machines";
import { liveNodes } from "./rules/nodes";
import { scalerSettings } from "./rules/openstack";
import { others } from "./rules/others";
import { elasticPools, emptyPools, removedPools } from "./rules/pools";
import { releases } from "./rules/releases";
import type { Finding, Rule } from "./rules/rule";

/** From the widest to the narrowest, which is also the order of the review. */
const RULES: Rule[] = [
    protection,
    wholeClusters,
    restores,
    removedPools,
    emptyPools,
    elasticPools,
    scalerSettings,
    machines,
    liveNodes,
    certificates,
    releases,
    bookkeeping,
    others,
];

/** The resources that change, in an order that is the same from run to run, as the engine's is not. */
export function changesOf(resources: Resource[]): Resource[] {
    return resources
        .filter((it) => it.action !== "same" || protectionChanges(it))
        .sort((a, b) => byName(a.name, b.name) || byName(a.type, b.type));
}

/** What the changes mean, cluster by cluster. */
export function findingsOf(resources: Resource[]): Finding[] {
    const hasSeveral = resources.filter(({ kind }) => kind === "Cluster").length > 1;
    const groups = [...groupBy(changesOf(resources), ({ cluster }) => cluster)];
    const clustersFirst = groups.sort(([a], [b]) => Number(!a) - Number(!b));
    return clustersFirst.flatMap(([cluster, changes]) => {
        const prefix = hasSeveral && cluster ? `cluster ${code(cluster.name)}: ` : "";
        return applyRules(changes).flatMap((it) => (it.text ? [{ ...it, text: prefix + it.text }] : []));
    });
}

function applyRules(changes: Resource[]): Finding[] {
    const open = new Set(changes);
    return RULES.flatMap((rule) => {
        const findings = rule([...open]);
        for (const resource of findings.flatMap(({ covers }) => covers)) open.delete(resource);
        return findings;
    });
}
