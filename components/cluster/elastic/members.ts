import { changed, defineProvider } from "../../engine/provider";
import { waitFor } from "../../engine/wait";
import { type Placeholders, POLICY_ANNOTATION, policyOf, type PoolPolicy } from "../../keeper/protocol";
import { KubernetesApi } from "../../kubernetes/api";
import { type Marks, marksPatch } from "../../kubernetes/marks";
import { ELASTIC_LABEL, isReady, type Node, nodePath, POOL_LABEL } from "../../kubernetes/objects";
import { leave } from "../lifecycle/leave";
import { API_SECONDS, type NodeInputs, patiently } from "../lifecycle/node";
import { allOf } from "./all-of";
import { applyPlaceholders, placeholdersPath } from "./placeholders";

export const JOIN_LOG = "/var/log/pulumi-kubeadm.log";
/** The autoscaler may answer a drain with new nodes, which must leave too. */
const DRAIN_ROUNDS = 5;

export interface ElasticMembersInputs extends Marks, Pick<NodeInputs, "api" | "rollout"> {
    /** How many Ready nodes to wait for. */
    awaited: number;
    /** How long a new machine may take to be Ready. */
    joinSeconds: number;
    /** For the keeper. Null if a refresh found none in the cluster. */
    policy: PoolPolicy | null;
}

/** Whichever nodes an elastic pool has at the moment. Being deleted before their group, it drains them first. */
export const provider = defineProvider<ElasticMembersInputs>({
    untracked: ["joinSeconds"],
    async create(pool) {
        await publishPolicy(pool);
        await awaitNodes(pool);
    },
    async update(olds, news) {
        if (changed(olds, news, ["labels", "taints"]).length > 0) await markNodes(olds, news);
        await publishPolicy(news);
        if (news.awaited > olds.awaited) await awaitNodes(news);
    },
    read: ({ api, rollout }) =>
        new KubernetesApi(api).find<Placeholders>(placeholdersPath(rollout.group, "load")).then(
            (found) => ({ policy: found ? policyOf(found) : null }),
            // An API that cannot be reached says nothing about the pool.
            () => ({}),
        ),
    async delete(pool) {
        const api = new KubernetesApi(pool.api);
        for (const purpose of ["load", "renewal"] as const) {
            await patiently("the API", () => api.delete(placeholdersPath(pool.rollout.group, purpose)));
        }
        await removeNodes(pool).catch(async (error: Error) => {
            // The pool stays in the stack, so it must go on healing.
            await publishPolicy(pool).catch(() => {});
            throw error;
        });
    },
});

function publishPolicy({ api, rollout, taints, policy }: ElasticMembersInputs): Promise<void> {
    const annotations = { [POLICY_ANNOTATION]: JSON.stringify(policy) };
    const request = { pool: rollout.group, purpose: "load" as const, taints, annotations };
    return patiently("the API", () => applyPlaceholders(new KubernetesApi(api), request));
}

async function removeNodes(pool: ElasticMembersInputs): Promise<void> {
    for (let round = 0; round < DRAIN_ROUNDS; round++) {
        const nodes = await patiently("the API", () => nodesOf(pool));
        if (nodes.length === 0) return;
        await allOf(nodes.map(({ metadata }) => leave({ ...pool, name: metadata.name })));
    }
    throw new Error(
        `Pool ${pool.rollout.group} keeps getting new nodes. Set its autoscale.min and max to 0, then remove it.`,
    );
}

function nodesOf({ api, rollout }: ElasticMembersInputs): Promise<Node[]> {
    return elasticNodes(api, rollout.group);
}

export function elasticNodes(api: NodeInputs["api"], pool: string): Promise<Node[]> {
    const labelSelector = `${POOL_LABEL}=${pool},${ELASTIC_LABEL}`;
    return new KubernetesApi(api).list<Node>("/api/v1/nodes", { labelSelector });
}

async function awaitNodes(pool: ElasticMembersInputs): Promise<void> {
    if (pool.awaited === 0) return;
    await waitFor(`the nodes of pool ${pool.rollout.group}`, pool.joinSeconds, async () => {
        const ready = (await nodesOf(pool)).filter(isReady).length;
        if (ready >= pool.awaited) return;
        throw new Error(`${ready} of ${pool.awaited} are Ready; see ${JOIN_LOG} on its machines`);
    });
}

function markNodes(olds: Marks, news: ElasticMembersInputs): Promise<void> {
    const api = new KubernetesApi(news.api);
    const done = new Set<string>();
    return waitFor(`pool ${news.rollout.group} to take its labels and taints`, API_SECONDS, async () => {
        for (const node of (await nodesOf(news)).filter(({ metadata }) => !done.has(metadata.uid))) {
            await api.patch(nodePath(node.metadata.name), marksPatch(node, olds, news));
            done.add(node.metadata.uid);
        }
    });
}
