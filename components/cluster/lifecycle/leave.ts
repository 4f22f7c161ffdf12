import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { drain, setCordon } from "../../kubernetes/drain";
import { type Node, nodePath } from "../../kubernetes/objects";
import { API_SECONDS, type NodeInputs } from "./node";
import { inTurn } from "./turns";

/** Takes a node out of a cluster that lives on. It needs only the API, so the machine may be dead. */
export async function leave(member: Pick<NodeInputs, "name" | "api" | "rollout">): Promise<void> {
    const { name } = member;
    const api = new KubernetesApi(member.api);
    const patiently = <T>(call: () => Promise<T>): Promise<T> =>
        waitFor(`the API, to remove ${name}`, API_SECONDS, call);

    const node = await patiently(() => api.find<Node>(nodePath(name)));
    if (!node) return;

    // Cordoning before its turn keeps evicted pods off the nodes that leave next.
    await patiently(() => setCordon(api, name, true));
    try {
        await inTurn(member, async () => {
            await drain(api, name, member.rollout.drainTimeoutSeconds);
            await patiently(() => api.delete(nodePath(name)));
        });
    } catch (error) {
        // The node stays in the stack, so it goes back to work.
        await setCordon(api, name, node.spec.unschedulable ?? false).catch(() => {});
        throw error;
    }
}
