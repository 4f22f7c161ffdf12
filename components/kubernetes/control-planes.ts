import type { KubernetesApi } from "./api";
import { type Node, nodePath, type Pod } from "./objects";

export const CONTROL_PLANE_LABEL = "node-role.kubernetes.io/control-plane";

export function controlPlaneNodes(api: KubernetesApi): Promise<Node[]> {
    return api.list<Node>("/api/v1/nodes", { labelSelector: CONTROL_PLANE_LABEL });
}

/** The pods that show a component of every control plane, or all components of one. */
export function staticPods(api: KubernetesApi, of: { component: string } | { node: string }): Promise<Pod[]> {
    return api.list<Pod>(
        "/api/v1/namespaces/kube-system/pods",
        "node" in of
            ? { labelSelector: "tier=control-plane", fieldSelector: `spec.nodeName=${of.node}` }
            : { labelSelector: `tier=control-plane,component=${of.component}` },
    );
}

/** Deletes a control plane's Node, and at once its pods too, since kubeadm takes those for its peers. */
export async function deleteControlPlane(api: KubernetesApi, name: string): Promise<void> {
    for (const { metadata } of await staticPods(api, { node: name })) {
        await api.delete(`/api/v1/namespaces/kube-system/pods/${metadata.name}?gracePeriodSeconds=0`);
    }
    await api.delete(nodePath(name));
}
