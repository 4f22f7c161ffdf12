import { KubernetesApi } from "../../kubernetes/api";
import { type Marks, marksPatch } from "../../kubernetes/marks";
import { type Node, nodePath } from "../../kubernetes/objects";
import { CRI_SOCKET } from "../../node/kubeadm-config";
import { type NodeInputs, patiently } from "./node";

/** Tells apart two machines that have had one name. */
export const MACHINE_ANNOTATION = "pulumi-kubeadm/machine";

/** Gives a Node its labels and taints. The API does it, since a kubelet may not set every label on itself. */
export function applyMarks(member: NodeInputs, old: Marks = { labels: {}, taints: [] }): Promise<void> {
    const api = new KubernetesApi(member.api);
    const path = nodePath(member.name);
    const annotations = {
        [MACHINE_ANNOTATION]: member.machineId,
        // The upgrade from 1.33 needs it, and a Node that had to register again has lost it.
        ...(member.kubernetesVersion.startsWith("1.33.") && { "kubeadm.alpha.kubernetes.io/cri-socket": CRI_SOCKET }),
    };
    return patiently(`${member.name} to take its labels and taints`, async () => {
        const { metadata, spec } = marksPatch(await api.get<Node>(path), old, member);
        await api.patch(path, { metadata: { ...metadata, annotations }, spec });
    });
}
