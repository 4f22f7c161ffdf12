import { waitFor } from "../engine/wait";
import { ignoreStatus, type KubernetesApi } from "./api";
import { type Node, nodePath, PLACEHOLDER_LABEL, type Pod, readyCondition } from "./objects";

/** Marks a cordon as ours, so that a later run lifts it and never lifts one that a person made. */
const CORDONED = "pulumi-kubeadm/cordoned";
const CORDON_TAINT = "node.kubernetes.io/unschedulable";

export async function cordon(api: KubernetesApi, name: string): Promise<void> {
    const node = await api.find<Node>(nodePath(name));
    if (node && !node.spec.unschedulable) await setCordon(api, name, true);
}

export function isCordonedByUs({ metadata }: Node): boolean {
    return metadata.annotations?.[CORDONED] !== undefined;
}

export async function uncordon(api: KubernetesApi, name: string): Promise<void> {
    const node = await api.find<Node>(nodePath(name));
    if (node && isCordonedByUs(node)) await setCordon(api, name, false);
}

async function setCordon(api: KubernetesApi, name: string, unschedulable: boolean): Promise<void> {
    const annotations = { [CORDONED]: unschedulable ? "true" : null };
    await api.patch(nodePath(name), { metadata: { annotations }, spec: { unschedulable } }).catch(ignoreStatus(404));
}

/** Evicts a cordoned node's pods, within their disruption budgets, and waits until they have gone. */
export function drain(api: KubernetesApi, name: string, seconds: number): Promise<void> {
    let atFirst: Set<string> | undefined;
    return waitFor(`the pods of ${name} to leave`, seconds, async () => {
        const node = await api.find<Node>(nodePath(name));
        // Nothing will ever confirm that the pods of a silent node have stopped. They go with the Node.
        if (!node || readyCondition(node)?.status === "Unknown") return;

        const pods = await api.list<Pod>("/api/v1/pods", { fieldSelector: `spec.nodeName=${name}` });
        const known = (atFirst ??= new Set(pods.map(({ metadata }) => metadata.uid)));
        // The successor of a pod that tolerates the cordon may come right back, again and again.
        const leaving = pods.filter((pod) => mustLeave(pod) && (known.has(pod.metadata.uid) || !toleratesCordon(pod)));
        const remaining = await Promise.all(leaving.map((pod) => evict(api, pod)));
        if (remaining.length > 0) throw new Error(remaining.map((line) => `\n  ${line}`).join(""));
    });
}

function mustLeave({ metadata, status }: Pod): boolean {
    const tiedToNode = metadata.ownerReferences?.some(({ kind }) => kind === "DaemonSet" || kind === "Node");
    // An evicted placeholder would have the autoscaler add a node, on top of the one that replaces this one.
    const isPlaceholder = metadata.labels?.[PLACEHOLDER_LABEL] !== undefined;
    return !tiedToNode && !isPlaceholder && status.phase !== "Succeeded" && status.phase !== "Failed";
}

function toleratesCordon({ spec: { tolerations = [] } }: Pod): boolean {
    return tolerations.some(
        ({ key = CORDON_TAINT, effect = "NoSchedule" }) => key === CORDON_TAINT && effect === "NoSchedule",
    );
}

/** Asks a pod to leave, and says why it is still there. */
async function evict(api: KubernetesApi, { metadata }: Pod): Promise<string> {
    const { name, namespace, uid, deletionTimestamp } = metadata;
    try {
        if (!deletionTimestamp) {
            await api.create(`/api/v1/namespaces/${namespace}/pods/${name}/eviction`, {
                apiVersion: "policy/v1",
                kind: "Eviction",
                metadata: { name, namespace },
                // A StatefulSet's pod comes back under the same name on another node.
                deleteOptions: { preconditions: { uid } },
            });
        }
        return `${namespace}/${name}: still stopping`;
    } catch (error) {
        return `${namespace}/${name}: ${(error as Error).message}`;
    }
}
