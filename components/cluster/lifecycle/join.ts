import { KubernetesApi } from "../../kubernetes/api";
import { mintToken, revokeToken } from "../../kubernetes/bootstrap-token";
import { nodePath } from "../../kubernetes/objects";
import { joinJob, kubeletJob } from "../../node/kubeadm-jobs";
import { runJob } from "../../remote/run-job";
import { makeRoom } from "./make-room";
import { applyMarks } from "./mark";
import { isControlPlane, type NodeInputs, patiently, settingsOf } from "./node";

/** Long enough for a control plane to pull its images. The token is revoked as soon as the join ends. */
const TOKEN_MINUTES = 30;

const ALL_LOST =
    "This cluster has existed, so no empty one is started in its place. " +
    "If its control planes are lost, set controlPlane.restore to a backup.";

export async function join(member: NodeInputs): Promise<void> {
    const { name, internalServer: server, controlPlane } = member;
    const api = new KubernetesApi(member.api);
    const token = await patiently(`the cluster to admit ${name}`, () => mintToken(api, TOKEN_MINUTES, `Joins ${name}`)).catch(
        (error: Error) => Promise.reject(controlPlane ? new Error(`${error.message}\n${ALL_LOST}`) : error),
    );
    const remote = { ...member, secrets: [...(member.secrets ?? []), token] };
    try {
        if (isControlPlane(member) && !(await runJob(member, { steps: ["report-enrolment"] }))) await makeRoom(member);
        const ticket = { server, caCertificate: member.api.caCertificate, token };
        const report = await runJob(remote, joinJob(settingsOf(member), ticket, controlPlane));
        // Someone may have deleted its Node, which a kubelet registers only when it starts.
        if (report === "already enrolled" && !(await patiently("the API", () => api.find(nodePath(name))))) {
            await runJob(remote, kubeletJob(settingsOf(member)));
        }
    } finally {
        // If this fails the token still expires, and the join's own outcome matters more.
        await revokeToken(api, token).catch(() => {});
    }
    await applyMarks(member);
}
