import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { mintToken, revokeToken } from "../../kubernetes/bootstrap-token";
import { nodePath } from "../../kubernetes/objects";
import { joinJob, kubeletJob } from "../../node/kubeadm-jobs";
import { runJob } from "../../remote/run-job";
import { applyMarks } from "./mark";
import { API_SECONDS, type NodeInputs, settingsOf } from "./node";

/** Long enough for a control plane to pull its images. The token is revoked as soon as the join ends. */
const TOKEN_MINUTES = 30;

export async function join(member: NodeInputs): Promise<void> {
    const { name, internalServer: server, controlPlane } = member;
    const api = new KubernetesApi(member.api);
    const token = await waitFor(`the cluster to admit ${name}`, API_SECONDS, () =>
        mintToken(api, TOKEN_MINUTES, `Joins ${name}`),
    );
    const remote = { ...member, secrets: [...(member.secrets ?? []), token] };
    try {
        const ticket = { server, caCertificate: member.api.caCertificate, token };
        const report = await runJob(remote, joinJob(settingsOf(member), ticket, controlPlane));
        if (report === "already enrolled") {
            // Someone may have deleted its Node, which a kubelet registers only when it starts.
            const node = await waitFor("the API", API_SECONDS, () => api.find(nodePath(name)));
            if (!node) await runJob(remote, kubeletJob(settingsOf(member)));
        }
    } finally {
        // If this fails the token still expires, and the join's own outcome matters more.
        await revokeToken(api, token).catch(() => {});
    }
    await applyMarks(member);
}
