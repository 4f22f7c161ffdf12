import { isDeepStrictEqual } from "node:util";
import { changed, defineProvider } from "../../engine/provider";
import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { initJob } from "../../node/kubeadm-jobs";
import { runJob } from "../../remote/run-job";
import { clusterIsRunning, founders } from "./enrolment";
import { type ControlPlaneInputs, ENDPOINT_SECONDS, settingsOf } from "./node";
import { restore, restoreRefusals, type RestoreSource } from "./restore";
import { demandReachableVersion } from "./upgrade";

export interface BootstrapInputs {
    /** Where the cluster starts. */
    first: ControlPlaneInputs;
    /** A digest of the authorities and keys. */
    identity: string;
    endpoint: string;
    kubernetesVersion: string;
    restore?: RestoreSource;
}

/**
 * Runs `kubeadm init`. Being in the state is the evidence that the cluster has existed: from then on control planes
 * only join, and a run in which no peer answers fails rather than start an empty cluster.
 */
export const provider = defineProvider<BootstrapInputs>({
    untracked: ["first"],
    refusals(olds, news) {
        const refusals = {
            identity:
                "This would replace the cluster's certificate authorities or encryption key, which would lock out every node and lose every Secret.",
            endpoint: `This would replace the API endpoint ${olds.endpoint}, which every node depends on.`,
        };
        return [
            ...changed<Record<keyof typeof refusals, string>>(olds, news, ["identity", "endpoint"]).map(
                (key) => refusals[key],
            ),
            ...(isNewRestore(olds, news) ? restoreRefusals(news.first, news.restore) : []),
        ];
    },
    refusalsOfNew: ({ restore: source }) =>
        source
            ? [
                  "A new cluster has new keys, so it could not read a backup's Secrets. Restore in the stack that made the backup.",
              ]
            : [],
    async create({ first }) {
        if (!(await clusterIsRunning(first))) {
            const wasEnrolled = await runJob(first, initJob(settingsOf(first), first.controlPlane));
            if (!wasEnrolled) founders.add(first.machineId);
        }
        await waitFor("the API endpoint", ENDPOINT_SECONDS, () => new KubernetesApi(first.api).get("/readyz"));
    },
    async update(olds, news) {
        if (isNewRestore(olds, news)) await restore(news.first, news.restore);
        if (olds.kubernetesVersion !== news.kubernetesVersion) await demandReachableVersion(news.first);
    },
});

function isNewRestore(olds: BootstrapInputs, news: BootstrapInputs): news is Required<BootstrapInputs> {
    return news.restore !== undefined && !isDeepStrictEqual(olds.restore, news.restore);
}
