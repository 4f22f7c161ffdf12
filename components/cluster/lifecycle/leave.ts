import { KubernetesApi } from "../../kubernetes/api";
import { controlPlaneNodes, deleteControlPlane } from "../../kubernetes/control-planes";
import { cordon, uncordon } from "../../kubernetes/drain";
import { type Node, nodePath, readyCondition } from "../../kubernetes/objects";
import { MACHINE_ANNOTATION } from "./mark";
import { type NodeInputs, type NodeRef, patiently } from "./node";
import { inTurn } from "./turns";
import { whileDrained } from "./while-drained";

/** Takes a node out of a cluster that lives on. It needs only the API, so the machine may be dead. */
export async function leave(member: NodeRef & Partial<NodeInputs>): Promise<void> {
    const { name, machineId, controlPlane } = member;
    const api = new KubernetesApi(member.api);
    const what = `the API, to remove ${name}`;

    const node = await patiently(what, () => api.find<Node>(nodePath(name)));
    // A successor may have taken the name.
    if (!node || (node.metadata.annotations?.[MACHINE_ANNOTATION] ?? machineId) !== machineId) return;
    if (controlPlane) demandSpare(name, await patiently(what, () => controlPlaneNodes(api)));

    // Cordoning before its turn keeps evicted pods off the nodes that leave next.
    await patiently(what, () => cordon(api, name));
    const remove = (): Promise<void> => (controlPlane ? deleteControlPlane(api, name) : api.delete(nodePath(name)));
    await inTurn(member, () => whileDrained(member, () => patiently(what, remove))).catch(async (error: Error) => {
        // The node stays in the stack, so it goes back to work.
        await uncordon(api, name).catch(() => {});
        throw error;
    });
}

/** A control plane that is still a Node at this point is having its machine replaced, which ends its etcd. */
function demandSpare(name: string, controlPlanes: Node[]): void {
    const running = controlPlanes.filter(
        (node) => node.metadata.name !== name && readyCondition(node)?.status !== "Unknown",
    );
    if (running.length * 2 <= controlPlanes.length) {
        throw new Error(
            `Without ${name}, etcd would lose its quorum. List it in controlPlane.retired, so that a new one joins first.`,
        );
    }
}
