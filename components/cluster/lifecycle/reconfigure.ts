import { isDeepStrictEqual } from "node:util";
import { KubernetesApi } from "../../kubernetes/api";
import { controlPlaneJob, type ControlPlaneRole, rewriteJob, upkeepJob } from "../../node/control-plane-jobs";
import { combine } from "../../node/job";
import { kubeletJob } from "../../node/kubeadm-jobs";
import { runJob } from "../../remote/run-job";
import { type NodeInputs, settingsOf } from "./node";
import { waitUntilReady } from "./ready";

/** Restarts the kubelet with new settings. If they do not work, the node gets its old ones back. */
export async function reconfigureKubelet(olds: NodeInputs, news: NodeInputs): Promise<void> {
    try {
        await runJob(news, kubeletJob(settingsOf(news)));
        await waitUntilReady(new KubernetesApi(news.api), news.name, "kubelet");
    } catch (error) {
        const outcome = await runJob(news, kubeletJob(settingsOf(olds))).then(
            () => "The kubelet has its previous settings again.",
            (undoError: Error) => `Its previous settings could not be restored: ${undoError.message}`,
        );
        throw new Error(`${(error as Error).message}\n${outcome}`);
    }
}

/** Brings new settings, or a new version, to the static pods and the timers. The node undoes what does not work. */
export async function reconfigureControlPlane(
    member: NodeInputs,
    before: ControlPlaneRole,
    after: ControlPlaneRole,
): Promise<void> {
    const node = settingsOf(member);
    const [old, wanted] = [before.settings, after.settings];
    const etcdChanges = old.kubernetesVersion !== wanted.kubernetesVersion || !isDeepStrictEqual(old.etcd, wanted.etcd);
    // With the old settings, which name the etcd that is running.
    if (etcdChanges) await runJob(member, controlPlaneJob(node, before, "snapshot"));

    const rewrite = isDeepStrictEqual(old, wanted)
        ? controlPlaneJob(node, after)
        : rewriteJob(node, after, etcdChanges);
    await runJob(member, combine(rewrite, upkeepJob(node, after)));
}
