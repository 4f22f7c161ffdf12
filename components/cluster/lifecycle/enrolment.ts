import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { runJob } from "../../remote/run-job";
import type { ControlPlaneInputs, NodeInputs } from "./node";

const PROBE_TIMEOUT_MS = 3000;

/** The IDs of the machines on which this very run has started a cluster, and which so have nothing left to join. */
export const founders = new Set<string>();

/** How far kubeadm has got on a machine, by the machine's own record. */
export async function enrolmentOf(
    node: NodeInputs,
): Promise<{ isEnrolled: boolean; restoredFrom?: string; isUnfinishedInit: boolean }> {
    const report = await runJob(node, { steps: ["report-enrolment"] });
    return {
        isEnrolled: report.startsWith("enrolled"),
        restoredFrom: /^enrolled (.+)/.exec(report)?.[1],
        isUnfinishedInit: report === "unfinished init",
    };
}

/** Whether there is a cluster. What a failed init left of one can answer too, so that is stopped first. */
export async function clusterIsRunning(first: ControlPlaneInputs): Promise<boolean> {
    const answersWithin = (seconds: number): Promise<boolean> =>
        waitFor("the API", seconds, () => new KubernetesApi(first.api, PROBE_TIMEOUT_MS).get("/version")).then(
            () => true,
            () => false,
        );
    if (!(await answersWithin(0))) return false;
    if (!(await enrolmentOf(first)).isUnfinishedInit) return true;
    await runJob(first, { steps: ["discard-attempt"] });
    return answersWithin(first.controlPlane.settings.failoverSeconds);
}
