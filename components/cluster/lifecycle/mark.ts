import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { type Marks, marksPatch } from "../../kubernetes/marks";
import { type Node, nodePath } from "../../kubernetes/objects";
import { API_SECONDS, type NodeInputs } from "./node";

/** Gives a Node its labels and taints. The API does it, since a kubelet may not set every label on itself. */
export function applyMarks(member: NodeInputs, old: Marks = { labels: {}, taints: [] }): Promise<void> {
    const api = new KubernetesApi(member.api);
    const path = nodePath(member.name);
    return waitFor(`${member.name} to take its labels and taints`, API_SECONDS, async () => {
        await api.patch(path, marksPatch(await api.get<Node>(path), old, member));
    });
}
