import { changed, defineProvider } from "../../engine/provider";
import { KubernetesApi } from "../../kubernetes/api";
import { isCordonedByUs } from "../../kubernetes/drain";
import { liveMarks } from "../../kubernetes/marks";
import { type Node, nodePath } from "../../kubernetes/objects";
import { join } from "./join";
import { leave } from "./leave";
import { dropDeadAndRetired } from "./make-room";
import { applyMarks } from "./mark";
import { isControlPlane, type NodeInputs } from "./node";
import { reboot } from "./reboot";
import { reconfigureControlPlane, reconfigureKubelet } from "./reconfigure";
import { inTurn } from "./turns";
import { upgradeNode, upgradeRefusals } from "./upgrade";
import { returnToService } from "./while-drained";

/** A machine's membership of a cluster: it joins, follows its settings, and leaves. */
export const provider = defineProvider<NodeInputs, { isLeftCordoned?: true }>({
    replaceOn: ["machineId"],
    untracked: ["ssh", "secrets", "cniConfig", "internalServer", "peers"],
    refusals: upgradeRefusals,
    create: join,
    async update(olds, news) {
        const differs = (...keys: (keyof NodeInputs)[]): boolean => changed(olds, news, keys).length > 0;
        const mustReboot = differs("reboot") && news.reboot !== undefined;

        if (differs("labels", "taints")) await applyMarks(news, olds);
        // An upgrade and a reboot lift the cordon themselves, once the node works.
        if (olds.isLeftCordoned && !differs("kubernetesVersion") && !mustReboot) await returnToService(news);
        if (!differs("controlPlane", "kubernetesVersion", "kubelet") && !mustReboot) return;
        await inTurn(news, async () => {
            if (isControlPlane(news)) await dropDeadAndRetired(news);
            if (olds.controlPlane && news.controlPlane && differs("controlPlane")) {
                await reconfigureControlPlane(news, olds.controlPlane, news.controlPlane);
            }
            if (differs("kubernetesVersion")) await upgradeNode(news);
            else if (differs("kubelet")) await reconfigureKubelet(olds, news);
            if (mustReboot) await reboot(news);
        });
    },
    async read(member) {
        // An API that cannot be reached says nothing about the node.
        const node = await new KubernetesApi(member.api)
            .find<Node>(nodePath(member.name))
            .catch(() => "unknown" as const);
        if (node === "unknown") return {};
        if (!node) return "gone";
        return { ...liveMarks(node, member), ...(isCordonedByUs(node) && { isLeftCordoned: true }) };
    },
    delete: leave,
});
