import type { dynamic } from "@pulumi/pulumi";
import { defineProvider } from "../../engine/provider";
import { waitFor } from "../../engine/wait";
import { type Placeholders, REPLACE_LABEL } from "../../keeper/protocol";
import { KubernetesApi } from "../../kubernetes/api";
import { uncordon } from "../../kubernetes/drain";
import { isReady, type Node, nodePath } from "../../kubernetes/objects";
import { type NodeInputs, patiently } from "../lifecycle/node";
import { inTurn } from "../lifecycle/turns";
import { whileDrained } from "../lifecycle/while-drained";
import { allOf } from "./all-of";
import { elasticNodes, JOIN_LOG } from "./members";
import { isOutdated } from "./outdated";
import { applyPlaceholders, placeholdersPath } from "./placeholders";
import { reasonsToRenew, type Revision } from "./revision";

const KEEPER_SECONDS = 300;

export interface ElasticRenewalInputs extends Pick<NodeInputs, "api" | "rollout" | "taints"> {
    revision: Revision;
    /** The digest of what new nodes get, whether or not `revision` asks for it. */
    settings: string;
    min: number;
    max: number;
    /** Whether an autoscaler is known to be there, to add nodes before any is taken. */
    canGrow: boolean;
    /** How long a new machine may take to be Ready. */
    joinSeconds: number;
    /** Only a refresh makes it true, so that the next run tidies up even if the renewal is no longer wanted. */
    isUnderWay: boolean;
}

const lifecycle = defineProvider<ElasticRenewalInputs>({
    untracked: ["taints", "settings", "min", "max", "canGrow", "joinSeconds"],
    // Nobody has asked for anything yet, even if the pool has nodes.
    create: async () => {},
    async update(olds, news) {
        if (news.max > 0 && reasonsToRenew(olds.revision, news.revision)) await renew(news);
        else await abandon(news);
    },
    read: (pool) =>
        findPlaceholders(pool).then(
            (found) => ({ isUnderWay: found !== undefined }),
            // An API that cannot be reached says nothing about the pool.
            () => ({}),
        ),
});

/** Replaces the nodes of an elastic pool when its `revision` changes. The engine shows only an update, so it warns. */
export const provider: dynamic.ResourceProvider = {
    ...lifecycle,
    check(olds: Partial<ElasticRenewalInputs>, news: ElasticRenewalInputs) {
        const reasons = olds.revision && reasonsToRenew(olds.revision, news.revision);
        if (reasons) console.warn(`This drains and replaces the nodes of pool ${news.rollout.group}, ${reasons}.`);
        return (lifecycle as Required<dynamic.ResourceProvider>).check(olds, news);
    },
};

/** The Nodes say how far it has come, so another run goes on where this one stops. */
async function renew(pool: ElasticRenewalInputs): Promise<void> {
    const { group, maxUnavailable } = pool.rollout;
    const api = new KubernetesApi(pool.api);
    const nodes = await patiently("the API", () => elasticNodes(pool.api, group));
    const due = nodes.filter((node) => isOutdated(node, pool.revision, pool.settings)).length;
    const surge = pool.canGrow ? Math.min(maxUnavailable, due) : 0;
    // A replacement that never joined has no Node. Were it forgotten, each run would end another sound one.
    const earlier = await patiently("the API", () => findPlaceholders(pool));
    const size = Math.min(pool.max, Math.max(pool.min, nodes.length + surge, earlier?.spec.replicas ?? 0));
    const request = { pool: group, purpose: "renewal" as const, taints: pool.taints, replicas: size };
    try {
        await patiently("the API", () => applyPlaceholders(api, request));
        // Machines that were starting when the pool changed are outdated too, but there is an end to those.
        let allowance = due + pool.max;
        for (let outdated = await whole(pool, size); outdated.length > 0; outdated = await whole(pool, size)) {
            if (allowance <= 0) throw new Error(`The new machines of pool ${group} still start as the old ones did.`);
            const batch = outdated.slice(0, maxUnavailable);
            allowance -= batch.length;
            await allOf(batch.map((node) => replace(pool, node)));
        }
    } catch (error) {
        // Without a surge they hold no node that the pool did not have, and tell the next run its size.
        if (pool.canGrow) await deletePlaceholders(pool);
        throw error;
    }
    await deletePlaceholders(pool);
}

function abandon(pool: ElasticRenewalInputs): Promise<void> {
    return patiently("the API", async () => {
        if (!(await findPlaceholders(pool))) return;
        const api = new KubernetesApi(pool.api);
        for (const { metadata } of await elasticNodes(pool.api, pool.rollout.group)) await uncordon(api, metadata.name);
        await deletePlaceholders(pool);
    });
}

function findPlaceholders({ api, rollout }: ElasticRenewalInputs): Promise<Placeholders | undefined> {
    return new KubernetesApi(api).find(placeholdersPath(rollout.group, "renewal"));
}

function deletePlaceholders({ api, rollout }: ElasticRenewalInputs): Promise<void> {
    return patiently("the API", () => new KubernetesApi(api).delete(placeholdersPath(rollout.group, "renewal")));
}

/** Waits until the pool has `size` nodes, counting new ones only when Ready. Gives the outdated, the broken first. */
function whole(pool: ElasticRenewalInputs, size: number): Promise<Node[]> {
    const { group } = pool.rollout;
    return waitFor(`the new nodes of pool ${group}`, pool.joinSeconds, async () => {
        const nodes = await elasticNodes(pool.api, group);
        const outdated = nodes.filter((node) => isOutdated(node, pool.revision, pool.settings));
        const sick = nodes.filter((node) => !isReady(node) && !outdated.includes(node));
        if (nodes.length - sick.length >= size) return outdated.sort((a, b) => Number(isReady(a)) - Number(isReady(b)));
        const names = sick.map(({ metadata }) => metadata.name).join(", ");
        const problem = names
            ? `${names} did not get Ready`
            : `it has ${nodes.length} of ${size} nodes. If no machine was started, see the autoscaler's log`;
        throw new Error(
            `${problem}. A new machine logs to ${JOIN_LOG}. Old nodes that were kept: ${outdated.length}. The next run goes on from here.`,
        );
    });
}

function replace(pool: ElasticRenewalInputs, { metadata: { name, uid } }: Node): Promise<void> {
    const api = new KubernetesApi(pool.api);
    const ask = { metadata: { labels: { [REPLACE_LABEL]: "true" } } };
    const end = (): Promise<void> =>
        waitFor(`the keeper to replace ${name}`, KEEPER_SECONDS, async () => {
            const { metadata } = (await api.find<Node>(nodePath(name))) ?? {};
            if (metadata?.uid !== uid) return;
            if (!metadata.labels?.[REPLACE_LABEL]) await api.patch(nodePath(name), ask);
            throw new Error("it has not; see its log in kube-system");
        });
    return inTurn({ ...pool, name }, () => whileDrained({ ...pool, name }, end));
}
