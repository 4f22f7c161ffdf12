import { z } from "zod";
import { CONTROL_PLANE_LABEL } from "../../kubernetes/control-planes";
import { labelKey, labelValue, taint } from "../../kubernetes/labels";
import { parseTaint, taintSlot } from "../../kubernetes/marks";
import { customisationShape, machineShape } from "../../machine/spec";
import { input } from "../../schema/input";
import { shortName } from "../../schema/names";
import { autoscaleSchema, poolSize } from "../elastic/spec";
import { kubeletSettings } from "./kubelet";

export const CONTROL_PLANE = "control-plane";

const ownLabelKey = labelKey.refine((key) => !key.startsWith("pulumi-kubeadm/"), "is set by the cluster");
const workerLabelKey = ownLabelKey.refine(
    (key) => key !== CONTROL_PLANE_LABEL,
    "would have the cluster take these workers for control planes",
);

export const taints = z.array(input(taint)).refine((list) => {
    const slots = list.filter((text) => typeof text === "string").map((text) => taintSlot(parseTaint(text)));
    return new Set(slots).size === slots.length;
}, "holds two taints with the same key and effect");

/** What the control plane and a pool have in common. */
export const groupShape = {
    ...machineShape,
    /**
     * Names that the group skips when it numbers its nodes. Retiring a node drains and deletes it; unless `count` is
     * lowered too, a new node takes the next number. @default []
     */
    retired: z.array(z.string()).default([]),
    /**
     * Raising it replaces every node, as for a new image or size: the new ones join first, then the old ones are
     * drained. Generation 2 numbers its nodes from 2001, unless it has `autoscale`. @default 1
     */
    generation: z.int().min(1, "must be at least 1").max(999, "must be at most 999").default(1),
    /** Any text, such as a date. Each new value drains and reboots the nodes in turn. @default none */
    reboot: z.string().optional(),
    /** Labels of its Nodes. @default {} */
    labels: z.record(ownLabelKey, input(labelValue)).default({}),
    /** Fields of KubeletConfiguration, over those of `nodes.kubelet`. @default {} */
    kubelet: kubeletSettings.default({}),
    /** How long a drain may take before the run stops and keeps the machine. @default 600 */
    drainTimeoutSeconds: z.int().min(1, "must be at least 1").default(600),
    ...customisationShape,
};

export const poolName = shortName(24).refine((name) => name !== CONTROL_PLANE, "is the name of the control plane");

export const poolSchema = z.strictObject({
    /**
     * How many nodes it has. They are named `<pool>-1`, `<pool>-2` and so on. Required unless it has `autoscale`.
     * @default none
     */
    count: poolSize.optional(),
    /** In place of `count`: the cluster autoscaler adds nodes for pending pods, and removes idle ones. @default none */
    autoscale: autoscaleSchema.optional(),
    ...groupShape,
    /** Labels of its Nodes. @default {} */
    labels: z.record(workerLabelKey, input(labelValue)).default({}),
    /** Taints of its Nodes, each as `key=value:Effect` or `key:Effect`. @default [] */
    taints: taints.default([]),
    /** How many of its nodes may be disturbed at once. @default 1 */
    maxUnavailable: z.int().min(1, "must be at least 1").default(1),
});

export type PoolSpec = z.output<typeof poolSchema>;
export type GroupSpec = Omit<PoolSpec, "maxUnavailable"> & { maxUnavailable?: number };

/** The numbers in the names of a group's nodes: the lowest that are not retired. */
export function ordinalsOf(
    group: string,
    { count = 0, retired, generation }: Pick<GroupSpec, "count" | "retired" | "generation">,
): number[] {
    const skipped = new Set(retired);
    const ordinals: number[] = [];
    for (let ordinal = generation > 1 ? generation * 1000 + 1 : 1; ordinals.length < count; ordinal++) {
        if (!skipped.has(hostnameOf(group, ordinal))) ordinals.push(ordinal);
    }
    return ordinals;
}

export function hostnameOf(group: string, ordinal: number): string {
    return `${group}-${ordinal}`;
}
