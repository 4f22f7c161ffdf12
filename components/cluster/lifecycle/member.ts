import { changed, defineProvider } from "../../engine/provider";
import { KubernetesApi } from "../../kubernetes/api";
import { liveMarks } from "../../kubernetes/marks";
import { type Node, nodePath } from "../../kubernetes/objects";
import { join } from "./join";
import { leave } from "./leave";
import { applyMarks } from "./mark";
import type { NodeInputs } from "./node";
import { reconfigure } from "./reconfigure";

/** A machine's membership of a cluster: it joins, follows its settings, and leaves. */
export const provider = defineProvider<NodeInputs>({
    replaceOn: ["machineId"],
    untracked: ["ssh", "secrets", "cniConfig", "internalServer"],
    refusals(olds, news) {
        return olds.controlPlane && olds.machineId !== news.machineId
            ? [`This would replace the machine of ${olds.name}, and this release does not replace control planes.`]
            : [];
    },
    create: join,
    async update(olds, news) {
        await reconfigure(olds, news);
        if (changed(olds, news, ["labels", "taints"]).length > 0) await applyMarks(news, olds);
    },
    async read(member) {
        // An API that cannot be reached says nothing about the node.
        const node = await new KubernetesApi(member.api)
            .find<Node>(nodePath(member.name))
            .catch(() => "unknown" as const);
        if (node === "unknown") return {};
        return node ? liveMarks(node, member) : "gone";
    },
    delete: leave,
});
