import { isDeepStrictEqual } from "node:util";
import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { type Pod, readyCondition } from "../../kubernetes/objects";
import type { ControlPlaneSettings } from "../../node/control-plane-components";
import { kubeletJob, publishJob, rewriteJob } from "../../node/kubeadm-jobs";
import { redact } from "../../remote/redact";
import { runJob } from "../../remote/run-job";
import { API_SECONDS, type NodeInputs, settingsOf } from "./node";
import { waitUntilReady } from "./ready";
import { inTurn } from "./turns";

const COMPONENTS = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];
const RESTART_SECONDS = 180;

/** Brings new settings to a live node. If they do not work, the node gets its old ones back and the rollout stops. */
export async function reconfigure(olds: NodeInputs, news: NodeInputs): Promise<void> {
    if (!isDeepStrictEqual(olds.kubelet, news.kubelet)) {
        await inTurn(news, () =>
            orUndo(
                async () => {
                    await runJob(news, kubeletJob(settingsOf(news)));
                    await waitUntilReady(new KubernetesApi(news.api), news.name, "kubelet");
                },
                () => runJob(news, kubeletJob(settingsOf(olds))),
            ),
        );
    }
    const [before, after] = [olds.controlPlane?.settings, news.controlPlane?.settings];
    if (before && after && !isDeepStrictEqual(before, after)) await inTurn(news, () => rewrite(news, before, after));
}

async function rewrite(member: NodeInputs, before: ControlPlaneSettings, after: ControlPlaneSettings): Promise<void> {
    const node = settingsOf(member);
    const withEtcd = !isDeepStrictEqual(before.etcd, after.etcd);
    const api = new KubernetesApi(member.api);
    const podOf = (component: string): Promise<Pod> =>
        api.get(`/api/v1/namespaces/kube-system/pods/${component}-${member.name}`);
    const versionOf = (pod: Pod): string | undefined => pod.metadata.annotations?.["kubernetes.io/config.hash"];

    const pods = await waitFor("the API", API_SECONDS, () => Promise.all(COMPONENTS.map(podOf)));
    await orUndo(
        async () => {
            const restarting = (await runJob(member, rewriteJob(node, after, withEtcd))).split("\n");
            await waitFor(`the control plane on ${member.name} to restart`, RESTART_SECONDS, async () => {
                for (const [index, component] of COMPONENTS.entries()) {
                    const pod = await podOf(component);
                    const isOld = restarting.includes(component) && versionOf(pod) === versionOf(pods[index] as Pod);
                    if (isOld || readyCondition(pod)?.status !== "True") throw new Error(`${component} is not ready`);
                }
            }).catch(async (error: Error) => {
                throw new Error(
                    `${error.message}\n${redact(await runJob(member, { steps: ["diagnose"] }), member.secrets ?? [])}`,
                );
            });
        },
        () => runJob(member, rewriteJob(node, before, withEtcd)),
    );
    await runJob(member, publishJob(node, after));
}

async function orUndo(change: () => Promise<void>, undo: () => Promise<unknown>): Promise<void> {
    try {
        await change();
    } catch (error) {
        const outcome = await undo().then(
            () => "The node has its previous settings again.",
            (undoError: Error) => `Its previous settings could not be restored: ${undoError.message}`,
        );
        throw new Error(`${(error as Error).message}\n${outcome}`);
    }
}
