import { KubernetesApi } from "../../kubernetes/api";
import { type Marks, marksPatch } from "../../kubernetes/marks";
import { type Node, nodePath } from "../../kubernetes/objects";
import { type NodeInputs, patiently } from "./node";

/** Tells apart two machines that have had one name. */
export const MACHINE_ANNOTATION = "pulumi-kubeadm/machine";

/** Gives a Node its labels and taints. The API does it, since a kubelet may not set every label on itself. */
export function applyMarks(member: NodeInputs, old: Marks = { labels: {}, taints: [] }): Promise<void> {
    const api = new KubernetesApi(member.api);
    const path = nodePath(member.name);
    return patiently(`${member.name} to take its labels and taints`, async () => {
        const { metadata, spec } = marksPatch(await api.get<Node>(path), old, member);
        await api.patch(path, { metadata: { ...metadata, annotations: { [MACHINE_ANNOTATION]: member.machineId } }, spec });
    });
}
