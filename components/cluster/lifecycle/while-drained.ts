import { KubernetesApi } from "../../kubernetes/api";
import { cordon, drain, uncordon } from "../../kubernetes/drain";
import { type NodeRef, patiently } from "./node";

/** Empties a node for `work`. It goes back into service if its pods will not leave, but not if the work fails. */
export async function whileDrained(node: NodeRef, work: () => Promise<void>): Promise<void> {
    const { name, rollout } = node;
    const api = new KubernetesApi(node.api);

    await patiently(`the API, to cordon ${name}`, () => cordon(api, name));
    await drain(api, name, rollout.drainTimeoutSeconds).catch(async (error: Error) => {
        await returnToService(node).catch(() => {});
        throw error;
    });
    await work();
    await returnToService(node);
}

export function returnToService({ name, api }: NodeRef): Promise<void> {
    return patiently(`the API, to uncordon ${name}`, () => uncordon(new KubernetesApi(api), name));
}
