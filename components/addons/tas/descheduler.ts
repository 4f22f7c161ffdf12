import { factsFor } from "../../node/versions";
import type { AddonChart } from "../helm/addon-chart";
import { ON_CONTROL_PLANES_TOO } from "../placement";
import { POLICY_LABEL } from "./names";

const PLUGIN = "RemovePodsViolatingNodeAffinity";

/** Evicts the pods that opted in to a policy from nodes that TAS has labelled as violating it, and no others. */
export function deschedulerChart(kubernetesVersion: string): AddonChart {
    const labelSelector = { matchExpressions: [{ key: POLICY_LABEL, operator: "Exists" }] };
    const nodeAffinityType = ["requiredDuringSchedulingIgnoredDuringExecution"];
    return {
        chart: "descheduler",
        repository: "https://kubernetes-sigs.github.io/descheduler",
        version: factsFor(kubernetesVersion).descheduler,
        values: {
            // As a Deployment it would exit, over and over, while the cluster has only one node.
            kind: "CronJob",
            schedule: "* * * * *",
            successfulJobsHistoryLimit: 1,
            resources: { requests: { cpu: "50m", memory: "128Mi" } },
            tolerations: ON_CONTROL_PLANES_TOO,
            deschedulerPolicy: {
                profiles: [
                    {
                        name: "telemetry",
                        pluginConfig: [
                            { name: "DefaultEvictor", args: { labelSelector } },
                            { name: PLUGIN, args: { nodeAffinityType } },
                        ],
                        plugins: { deschedule: { enabled: [PLUGIN] } },
                    },
                ],
            },
        },
    };
}
