import { z } from "zod";
import type { ClusterPlan, Infrastructure } from "../../infrastructure/infrastructure";
import type { Problem } from "../../schema/problems";
import { healSchema, loadSchema } from "./policy";

const MAX_POOL_SIZE = 1000;

export const poolSize = z
    .int()
    .min(0, "must not be negative")
    .max(MAX_POOL_SIZE, `must be at most ${MAX_POOL_SIZE}; use several pools`);

export const autoscaleSchema = z
    .strictObject({
        /** The fewest nodes. It may be 0. */
        min: poolSize,
        /** The most nodes. */
        max: poolSize,
        /** Uses cheaper machines that the cloud may take back at short notice. @default false */
        spot: z.boolean().default(false),
        /** Also grows the pool for the use of its nodes, as metrics-server measures it. @default none */
        load: loadSchema.optional(),
        /** Drains and replaces nodes that stay unready, or `false`. @default true */
        heal: healSchema.prefault(true),
        /**
         * What has `pulumi up` replace the running nodes: only a new `generation`; an `upgrade` too; or also a `change`
         * to the pool's size, image, kubelet or system, or to `nodes`. @default "upgrade"
         */
        renewOn: z.enum(["generation", "upgrade", "change"]).default("upgrade"),
    })
    .refine(({ min, max }) => min <= max, { path: ["max"], error: "must be at least min" });

export type Autoscale = z.output<typeof autoscaleSchema>;

interface PoolArgs {
    count?: unknown;
    autoscale?: unknown;
    retired?: unknown[];
    reboot?: unknown;
    labels?: object;
}

/** Works on unparsed arguments, so that these are reported together with whatever else is wrong. */
export function sizingProblems(pool: PoolArgs | undefined): Problem[] {
    const { count, autoscale, retired, reboot, labels } = pool ?? {};
    const problems: Problem[] = [];
    const report = (message: string, ...path: string[]): void => void problems.push({ path, message });
    if (autoscale === undefined) {
        if (count === undefined) report("is required, unless the pool has autoscale", "count");
        return problems;
    }
    if (count !== undefined) report("cannot go with autoscale, which leaves the size to the autoscaler", "count");
    if (retired?.length) report("cannot go with autoscale; drain the node, and the autoscaler removes it", "retired");
    if (reboot !== undefined) report("cannot go with autoscale; raise generation, which replaces the nodes", "reboot");
    for (const key of Object.keys(labels ?? {}).filter(isReserved)) {
        report(
            "cannot go with autoscale, since a node may not give itself this label; use another prefix",
            "labels",
            key,
        );
    }
    return problems;
}

/** A kubelet exits if it is told to set one of these. */
function isReserved(label: string): boolean {
    const isUnder = (domain: string): boolean =>
        label.includes("/") && `.${label.split("/")[0]}`.endsWith(`.${domain}`);
    return ["kubernetes.io", "k8s.io"].some(isUnder) && !["node.kubernetes.io", "kubelet.kubernetes.io"].some(isUnder);
}

export function elasticProblems(plan: ClusterPlan, { traits }: Infrastructure): Problem[] {
    const message = "is not possible on this infrastructure, which cannot add machines by itself; use count";
    return plan.groups
        .filter((group) => group.autoscale && !traits.hasElasticGroups)
        .map((group) => ({ path: [...group.path, "autoscale"], message }));
}
