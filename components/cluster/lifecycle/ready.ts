import { waitFor } from "../../engine/wait";
import type { KubernetesApi } from "../../kubernetes/api";
import { type Node, nodePath, readyCondition } from "../../kubernetes/objects";

const READY_SECONDS = 600;

/**
 * Waits until the API server reaches the node's kubelet over a verified certificate, so that logs and exec work, and
 * for `"pods"` also until the node is Ready.
 */
export function waitUntilReady(api: KubernetesApi, name: string, readyFor: "kubelet" | "pods"): Promise<void> {
    return waitFor(`${name} to be ready`, READY_SECONDS, async () => {
        if (readyFor === "pods") {
            const ready = readyCondition(await api.get<Node>(nodePath(name)));
            if (ready?.status !== "True") throw new Error(ready?.message ?? "it has reported no status");
        }
        await api.get(`${nodePath(name)}/proxy/healthz`);
    });
}
