import { KubernetesApi } from "../../kubernetes/api";
import { cordon, drain, uncordon } from "../../kubernetes/drain";
import { type NodeRef, patiently } from "./node";

/** Empties a node for `work`. It goes back into service if its pods will not leave, but not if the work fails. */
export async function whileDrained(node: NodeRef, work: () => Promise<void>): Promise<void> {
    const { name, rollout } = node;
    const api = new KubernetesApi(node.api);
    const release = (): Promise<void> => patiently(`the API, to uncordon ${name}`, () => uncordon(api, name));

    await patiently(`the API, to cordon ${name}`, () => cordon(api, name));
    await drain(api, name, rollout.drainTimeoutSeconds).catch(async (error: Error) => {
        await release().catch(() => {});
        throw error;
    });
    await work();
    await release();
}
