import { KubernetesApi } from "../../kubernetes/api";
import { runJob } from "../../remote/run-job";
import type { NodeInputs } from "./node";

const PROBE_TIMEOUT_MS = 3000;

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

/** Whether there is a cluster. What a failed init left of one can answer too, but nothing has joined or used that. */
export async function clusterIsRunning(first: NodeInputs): Promise<boolean> {
    const answers = await new KubernetesApi(first.api, PROBE_TIMEOUT_MS).get("/version").then(
        () => true,
        () => false,
    );
    return answers && !(await enrolmentOf(first)).isUnfinishedInit;
}
