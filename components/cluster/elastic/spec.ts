import { z } from "zod";
import type { ClusterPlan, Infrastructure } from "../../infrastructure/infrastructure";
import type { Problem } from "../../schema/problems";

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
    })
    .refine(({ min, max }) => min <= max, { path: ["max"], error: "must be at least min" });

interface PoolArgs {
    count?: unknown;
    autoscale?: unknown;
    retired?: unknown[];
    generation?: unknown;
    reboot?: unknown;
    labels?: object;
}

/** Works on unparsed arguments, so that these are reported together with whatever else is wrong. */
export function sizingProblems(pool: PoolArgs | undefined): Problem[] {
    const { count, autoscale, retired, labels } = pool ?? {};
    const problems: Problem[] = [];
    const report = (message: string, ...path: string[]): void => void problems.push({ path, message });
    if (autoscale === undefined) {
        if (count === undefined) report("is required, unless the pool has autoscale", "count");
        return problems;
    }
    if (count !== undefined) report("cannot go with autoscale, which leaves the size to the autoscaler", "count");
    if (retired?.length) report("cannot go with autoscale; drain the node, and the autoscaler removes it", "retired");
    for (const key of ["generation", "reboot"] as const) {
        // A cluster's own pools come here parsed, with a generation of 1.
        if (![undefined, 1].includes(pool?.[key] as number))
            report("cannot go with autoscale; drain the nodes instead", key);
    }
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
