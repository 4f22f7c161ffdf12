import { changed, defineProvider } from "../../engine/provider";
import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { type Marks, marksPatch } from "../../kubernetes/marks";
import { ELASTIC_LABEL, type Node, nodePath, POOL_LABEL, readyCondition } from "../../kubernetes/objects";
import { leave } from "../lifecycle/leave";
import { API_SECONDS, type NodeInputs } from "../lifecycle/node";

const JOIN_SECONDS = 900;
/** The autoscaler may answer a drain with new nodes, which must leave too. */
const DRAIN_ROUNDS = 5;

export interface ElasticMembersInputs extends Marks, Pick<NodeInputs, "api" | "rollout"> {
    /** How many Ready nodes to wait for. */
    awaited: number;
}

/** Whichever nodes an elastic pool has at the moment. Being deleted before their group, it drains them first. */
export const provider = defineProvider<ElasticMembersInputs>({
    create: awaitNodes,
    async update(olds, news) {
        if (changed(olds, news, ["labels", "taints"]).length > 0) await markNodes(olds, news);
        if (news.awaited > olds.awaited) await awaitNodes(news);
    },
    async delete(pool) {
        for (let round = 0; round < DRAIN_ROUNDS; round++) {
            const nodes = await waitFor("the API", API_SECONDS, () => nodesOf(pool));
            if (nodes.length === 0) return;
            const outcomes = await Promise.allSettled(
                nodes.map(({ metadata }) => leave({ ...pool, name: metadata.name })),
            );
            const failures = outcomes.flatMap((outcome) =>
                outcome.status === "rejected" ? [outcome.reason.message] : [],
            );
            if (failures.length > 0) throw new Error(failures.join("\n"));
        }
        throw new Error(
            `Pool ${pool.rollout.group} keeps getting new nodes. Set its autoscale.min and max to 0, then remove it.`,
        );
    },
});

function nodesOf({ api, rollout }: ElasticMembersInputs): Promise<Node[]> {
    return elasticNodes(api, rollout.group);
}

export function elasticNodes(api: NodeInputs["api"], pool: string): Promise<Node[]> {
    const labelSelector = `${POOL_LABEL}=${pool},${ELASTIC_LABEL}`;
    return new KubernetesApi(api).list<Node>("/api/v1/nodes", { labelSelector });
}

async function awaitNodes(pool: ElasticMembersInputs): Promise<void> {
    if (pool.awaited === 0) return;
    await waitFor(`the nodes of pool ${pool.rollout.group}`, JOIN_SECONDS, async () => {
        const ready = (await nodesOf(pool)).filter((node) => readyCondition(node)?.status === "True").length;
        if (ready >= pool.awaited) return;
        throw new Error(`${ready} of ${pool.awaited} are Ready; see /var/log/pulumi-kubeadm.log on its machines`);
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
