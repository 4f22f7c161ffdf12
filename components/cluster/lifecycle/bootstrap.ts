import { changed, defineProvider } from "../../engine/provider";
import { KubernetesApi } from "../../kubernetes/api";
import { type ControlPlaneRole, initJob } from "../../node/kubeadm-jobs";
import { runJob } from "../../remote/run-job";
import { type NodeInputs, settingsOf } from "./node";

const PROBE_TIMEOUT_MS = 3000;

export interface BootstrapInputs {
    /** Where the cluster starts. */
    first: NodeInputs & { controlPlane: ControlPlaneRole };
    /** A digest of the authorities and keys. */
    identity: string;
    endpoint: string;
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
        return changed<Record<keyof typeof refusals, string>>(olds, news, ["identity", "endpoint"]).map(
            (key) => refusals[key],
        );
    },
    async create({ first }) {
        const answers = await new KubernetesApi(first.api, PROBE_TIMEOUT_MS).get("/livez").then(
            () => true,
            () => false,
        );
        if (!answers) await runJob(first, initJob(settingsOf(first), first.controlPlane));
    },
});
