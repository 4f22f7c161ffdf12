import { Cluster, InvalidArgumentsError, type Problem } from "../components";
import { overlapProblems } from "../components/cluster/spec/network";
import { tryParse } from "../components/schema/parse";
import { INFRASTRUCTURES } from "./infrastructures";
import { type StackArgs, stackSchema } from "./schema";

export function composeStack(stack: string, args: StackArgs): Cluster {
    const { name = stack, infrastructure: chosen, ...clusterArgs } = args;
    const [kind = "", kindArgs] = Object.entries(chosen ?? {})[0] ?? [];
    const Infrastructure = INFRASTRUCTURES[kind as keyof typeof INFRASTRUCTURES]?.load();
    const infrastructure = Infrastructure && new Infrastructure(name, kindArgs ?? {});

    // The cluster would report most of these too, but not those in the keys that only a stack file has.
    const problems: Problem[] = tryParse(stack, stackSchema, args).problems;
    if (problems.length > 0) {
        const nodeCidrs = infrastructure?.problems.length === 0 ? infrastructure.traits.nodeCidrs : {};
        throw new InvalidArgumentsError(`stacks/${stack}.yaml`, [
            ...problems,
            ...overlapProblems(args.network, nodeCidrs),
        ]);
    }
    return new Cluster(name, { ...clusterArgs, infrastructure });
}
