import { KubernetesApi } from "../../kubernetes/api";
import { mintToken, revokeToken } from "../../kubernetes/bootstrap-token";
import { type Node, nodePath } from "../../kubernetes/objects";
import { rewriteJob } from "../../node/control-plane-jobs";
import { joinJob, kubeletJob } from "../../node/kubeadm-jobs";
import { runJob } from "../../remote/run-job";
import { enrolmentOf, founders } from "./enrolment";
import { makeRoom } from "./make-room";
import { applyMarks } from "./mark";
import { isControlPlane, type NodeInputs, patiently, settingsOf } from "./node";
import { kubeletVersionOf, upgradeNode, upgradeRefusals } from "./upgrade";

/** Long enough for a control plane to pull its images. The token is revoked as soon as the join ends. */
const TOKEN_MINUTES = 30;

const ALL_LOST =
    "This cluster has existed, so no empty one is started in its place. " +
    "If its control planes are lost, set controlPlane.restore to a backup.";

export async function join(member: NodeInputs): Promise<void> {
    if (!founders.has(member.machineId)) await enrol(member);
    await applyMarks(member);
}

async function enrol(member: NodeInputs): Promise<void> {
    const { name, internalServer: server, controlPlane } = member;
    const api = new KubernetesApi(member.api);
    const token = await patiently(`the cluster to admit ${name}`, () =>
        mintToken(api, TOKEN_MINUTES, `Joins ${name}`),
    ).catch((error: Error) => Promise.reject(controlPlane ? new Error(`${error.message}\n${ALL_LOST}`) : error));
    const remote = { ...member, secrets: [...(member.secrets ?? []), token] };
    try {
        if (isControlPlane(member) && !(await enrolmentOf(member)).isEnrolled) await makeRoom(member);
        const ticket = { server, caCertificate: member.api.caCertificate, token };
        const report = await runJob(remote, joinJob(settingsOf(member), ticket, controlPlane));
        if (report) await ensureRegistered(member);
        if (report === "enrolled with other settings") await catchUp(member);
    } finally {
        // If this fails the token still expires, and the join's own outcome matters more.
        await revokeToken(api, token).catch(() => {});
    }
}

/** Someone may have deleted the Node, which a kubelet registers only when it starts. */
export async function ensureRegistered(member: NodeInputs): Promise<void> {
    const node = await patiently("the API", () => new KubernetesApi(member.api).find(nodePath(member.name)));
    if (!node) await runJob(member, kubeletJob(settingsOf(member)));
}

/** For a machine that joined in a run that did not get to record it, and whose settings have changed since. */
async function catchUp(member: NodeInputs): Promise<void> {
    const node = await patiently(member.name, () => new KubernetesApi(member.api).get<Node>(nodePath(member.name)));
    const kubernetesVersion = kubeletVersionOf(node) ?? member.kubernetesVersion;
    const [refusal] = upgradeRefusals({ ...member, kubernetesVersion }, member);
    if (refusal) throw new Error(refusal);

    if (member.controlPlane) await runJob(member, rewriteJob(settingsOf(member), member.controlPlane, true));
    if (kubernetesVersion !== member.kubernetesVersion) await upgradeNode(member);
    else await runJob(member, kubeletJob(settingsOf(member)));
}
