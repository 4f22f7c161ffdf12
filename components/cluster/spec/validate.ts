import type { z } from "zod";
import { tasProblems } from "../../addons/tas/in-cluster";
import { overrideProblems } from "../../addons/helm/addon-chart";
import { podNetworkProblems } from "../../addons/network/checks";
import type { ClusterPlan, Infrastructure } from "../../infrastructure/infrastructure";
import { infrastructureProblems } from "../../infrastructure/problems";
import { shortName } from "../../schema/names";
import { isPlainObject, parse, tryParse } from "../../schema/parse";
import { InvalidArgumentsError, under } from "../../schema/problems";
import { sizingProblems } from "../elastic/spec";
import { clusterSchema, type ClusterSpec } from "./cluster";
import { CONTROL_PLANE } from "./group";
import { overlapProblems } from "./network";
import { planOf, planProblems, retiredProblems } from "./plan";

export interface ClusterArgs extends z.input<typeof clusterSchema> {
    /** Where its machines run. */
    infrastructure: Infrastructure;
}

const clusterName = shortName(32);

/** Throws every problem at once, before any resource exists. */
export function validateCluster(
    name: string,
    { infrastructure, ...args }: ClusterArgs,
): { spec: ClusterSpec; plan: ClusterPlan } {
    const subject = `Cluster "${name}"`;
    const unusable = infrastructureProblems(infrastructure);
    const spec = parse(subject, clusterSchema, args, [
        ...under(["name"], tryParse(subject, clusterName, name).problems),
        ...unusable,
        ...overlapProblems(args.network, unusable.length > 0 ? {} : infrastructure.traits.nodeCidrs),
        ...under(["controlPlane"], retiredProblems(CONTROL_PLANE, args.controlPlane?.retired)),
        ...Object.entries(isPlainObject(args.pools) ? args.pools : {}).flatMap(([pool, poolArgs]) =>
            under(["pools", pool], [...retiredProblems(pool, poolArgs?.retired), ...sizingProblems(poolArgs)]),
        ),
    ]);

    const plan = planOf(name, spec, infrastructure);
    const problems = [
        ...planProblems(plan, infrastructure),
        ...podNetworkProblems(plan.cni, spec.network),
        ...under(["metricsServer", "helm"], overrideProblems((spec.metricsServer || undefined)?.helm)),
        ...tasProblems(spec),
    ];
    if (problems.length > 0) throw new InvalidArgumentsError(subject, problems);
    return { spec, plan };
}
