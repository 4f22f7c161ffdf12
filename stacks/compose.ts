import { Cluster, type ClusterArgs, InvalidArgumentsError, type Problem } from "../components";
import { createReleases, releaseListProblems } from "../components/addons/helm/release-list";
import { validateCluster } from "../components/cluster/spec/validate";
import { under } from "../components/schema/problems";
import { INFRASTRUCTURES } from "./infrastructures";
import { KINDS } from "./schema";
import type { StackFile } from "./stack-file";

/** Makes what a stack file describes, or nothing if it has any problem. */
export function composeStack(stack: string, file: StackFile): Cluster {
    const { name = stack, infrastructure, releases = {}, ...settings } = file.args;
    const kind = KINDS.find((candidate) => infrastructure?.[candidate] !== undefined);
    const Infrastructure = kind && INFRASTRUCTURES[kind].load();
    const args = { ...settings, infrastructure: kind && new Infrastructure(String(name), infrastructure[kind] ?? {}) };
    file.refuseProblems([...clusterProblems(name, args, kind), ...under(["releases"], releaseListProblems(releases))]);
    const cluster = new Cluster(name, args);
    createReleases(cluster, releases);
    return cluster;
}

/** What only the cluster can find, such as overlapping ranges, under the keys that it has in a stack file. */
function clusterProblems(name: string, args: ClusterArgs, kind?: string): Problem[] {
    try {
        validateCluster(name, args);
        return [];
    } catch (error) {
        if (!(error instanceof InvalidArgumentsError)) throw error;
        return error.problems.map(({ path: [first, ...rest], message }) => ({
            path: [first ?? [], first === "infrastructure" && kind ? kind : [], rest].flat(),
            message,
        }));
    }
}
