import { z } from "zod";
import { input } from "../../schema/input";
import { extraFlags } from "../flags";

/** The autoscaler's own default for `provisionTimeoutSeconds`. */
export const PROVISION_SECONDS = 900;

const EXPANDERS = ["least-waste", "least-nodes", "most-pods", "priority", "random"] as const;

const seconds = z.int().min(0, "must not be negative").optional();
const limit = z.int().min(1, "must be at least 1").optional();
const share = z.number().min(0, "must be from 0 to 1").max(1, "must be from 0 to 1").optional();

/** What is unset keeps the autoscaler's own default. */
export const tuningSchema = z.strictObject({
    /** Its container image. @default the release for the cluster's minor version, from registry.k8s.io */
    image: input(z.string().min(1, "must not be empty")).optional(),
    /** How often it looks for pending pods and idle nodes. @default 10 */
    scanIntervalSeconds: limit,
    /** How long a new machine may take to join before it is given up. @default 900 */
    provisionTimeoutSeconds: limit,
    /** How it picks among groups; later ones break ties. @default ["least-waste"], after "priority" if there are `priorities` */
    expanders: z.array(z.enum(EXPANDERS)).min(1, "needs an expander").optional(),
    /** For the expander `priority`: patterns of group names, the most preferred first. @default none */
    priorities: z.array(z.string().min(1, "must not be empty")).optional(),
    /** Keeps groups of like machines the same size. @default false */
    balanceSimilarGroups: z.boolean().optional(),
    /** Keys of taints that new nodes have only until they have started. @default [] */
    startupTaints: z.array(z.string().min(1, "must not be empty")).default([]),
    /** When nodes are removed. @default {} */
    scaleDown: z
        .strictObject({
            /** @default true */
            enabled: z.boolean().optional(),
            /** A node is idle while its pods request less than this share of it. @default 0.5 */
            utilizationThreshold: share,
            /** The same for the GPUs of a node that has some. @default 0.5 */
            gpuUtilizationThreshold: share,
            /** How long a node must have been idle. @default 600 */
            idleSeconds: seconds,
            /** The same for a node that is not Ready. @default 1200 */
            unreadySeconds: seconds,
            /** The pause after a node was added. @default 600 */
            delayAfterAddSeconds: seconds,
            /** The pause after a node was removed. @default 0 */
            delayAfterDeleteSeconds: seconds,
            /** The pause after a removal failed. @default 180 */
            delayAfterFailureSeconds: seconds,
            /** How long pods get to stop. @default 600 */
            gracePeriodSeconds: seconds,
            /** Keeps nodes with pods that have local storage. @default true */
            skipLocalStorage: z.boolean().optional(),
            /** Keeps nodes with pods of kube-system that have no disruption budget. @default true */
            skipSystemPods: z.boolean().optional(),
        })
        .prefault({}),
    /** What the whole cluster is never grown beyond. @default {} */
    limits: z
        .strictObject({
            /** @default none */
            nodes: limit,
            /** @default none */
            cores: limit,
            /** @default none */
            memoryGib: limit,
        })
        .prefault({}),
    /** Further flags, without their dashes. They win over the above. @default {} */
    args: extraFlags,
    /** Further environment variables, such as those of a proxy. @default {} */
    env: z.record(z.string(), input(z.string())).default({}),
});

export type AutoscalerTuning = z.output<typeof tuningSchema>;

export function tuningFlags({ scaleDown, limits, ...tuning }: AutoscalerTuning): Record<string, string | undefined> {
    const duration = (value?: number): string | undefined => (value === undefined ? undefined : `${value}s`);
    const upTo = (value?: number): string | undefined => (value === undefined ? undefined : `0:${value}`);
    const expanders = tuning.expanders ?? (tuning.priorities && ["priority", "least-waste"]);
    return {
        "scan-interval": duration(tuning.scanIntervalSeconds),
        "max-node-provision-time": duration(tuning.provisionTimeoutSeconds),
        expander: expanders?.join(","),
        "balance-similar-node-groups": tuning.balanceSimilarGroups?.toString(),
        "scale-down-enabled": scaleDown.enabled?.toString(),
        "scale-down-utilization-threshold": scaleDown.utilizationThreshold?.toString(),
        "scale-down-gpu-utilization-threshold": scaleDown.gpuUtilizationThreshold?.toString(),
        "scale-down-unneeded-time": duration(scaleDown.idleSeconds),
        "scale-down-unready-time": duration(scaleDown.unreadySeconds),
        "scale-down-delay-after-add": duration(scaleDown.delayAfterAddSeconds),
        "scale-down-delay-after-delete": duration(scaleDown.delayAfterDeleteSeconds),
        "scale-down-delay-after-failure": duration(scaleDown.delayAfterFailureSeconds),
        "max-graceful-termination-sec": scaleDown.gracePeriodSeconds?.toString(),
        "skip-nodes-with-local-storage": scaleDown.skipLocalStorage?.toString(),
        "skip-nodes-with-system-pods": scaleDown.skipSystemPods?.toString(),
        "max-nodes-total": limits.nodes?.toString(),
        "cores-total": upTo(limits.cores),
        "memory-total": upTo(limits.memoryGib),
    };
}
