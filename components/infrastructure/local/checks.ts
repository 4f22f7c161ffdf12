import { existsSync, statSync } from "node:fs";
import { isCidr } from "../../schema/cidr";
import { type Problem, under } from "../../schema/problems";
import type { ClusterPlan, Role } from "../infrastructure";
import { BACKEND_COUNT, hostCapacity, podRangeCount } from "./hosts/addresses";
import { describeClash, isUplink, machineRoutes } from "./hosts/routes";
import { buildProblems } from "./image/cache";
import { IMAGE_KINDS, KUBERNETES_VERSIONS } from "./image/recipe";
import type { LocalSpec } from "./schema";
import { BALANCER_PROGRAMS, HOST_PROGRAMS, isInstalled, machineProblems } from "./system/requirements";

const here = (message: string): Problem => ({ path: [], message });

/** What keeps this machine from running hosts. Paths start at the infrastructure's arguments. */
export function hostProblems({ nodeCidr, imageArchives }: LocalSpec): Problem[] {
    const problems = [...new Set([...machineProblems(HOST_PROGRAMS), ...buildProblems()])].map(here);
    const clash = process.platform === "linux" && isInstalled("ip") ? foreignClash(nodeCidr) : undefined;
    if (clash) problems.push({ path: ["nodeCidr"], message: clash });
    for (const [index, file] of imageArchives.entries()) {
        if (statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
        problems.push({ path: ["imageArchives", index], message: `there is no file ${file}` });
    }
    return problems;
}

/** A local network with this very range may be this stack's own. If it is not, creating ours says so. */
function foreignClash(nodeCidr: string): string | undefined {
    const routes = machineRoutes();
    if (routes.some((route) => isUplink(route) && route.range === nodeCidr)) return undefined;
    return describeClash(nodeCidr, routes);
}

/** What a cluster needs of this machine, beyond hosts. */
export function clusterHostProblems(): Problem[] {
    if (process.platform !== "linux") return [];
    const needs = machineProblems(BALANCER_PROGRAMS).filter((need) => !machineProblems({}).includes(need));
    // Hosts cannot load modules, and without this one a pod cannot reach a Service that ends on its own node.
    if (!existsSync("/proc/sys/net/bridge")) needs.push("needs a kernel module: run `modprobe br_netfilter`");
    return needs.map(here);
}

export function imageProblems(image: unknown): Problem[] {
    if (typeof image !== "string" || IMAGE_KINDS.some((kind) => kind === image)) return [];
    return [{ path: ["image"], message: `must be one of ${IMAGE_KINDS.join(", ")} on LocalInfrastructure` }];
}

/** Why the cluster fits no machine. Paths start at the cluster's arguments. */
export function planProblems({ nodeCidr }: LocalSpec, plan: ClusterPlan): Problem[] {
    const problems = plan.groups.flatMap(({ path, image }) => under(path, imageProblems(image)));
    const report = (path: string, message: string): void => void problems.push({ path: path.split("."), message });
    const count = (role: Role): number =>
        plan.groups.reduce((sum, group) => sum + (group.role === role ? group.hostnames.length : 0), 0);
    const [controlPlanes, workers] = [count("control-plane"), count("worker")];

    if (!KUBERNETES_VERSIONS.includes(plan.kubernetesVersion)) {
        report("kubernetesVersion", `must be one that local hosts have: ${KUBERNETES_VERSIONS.join(" or ")}`);
    }
    if (controlPlanes > BACKEND_COUNT) report("controlPlane.count", `must be at most ${BACKEND_COUNT} on local hosts`);
    if (workers > hostCapacity(nodeCidr)) {
        const room = `has room for ${hostCapacity(nodeCidr)} workers, not ${workers}`;
        report("infrastructure.nodeCidr", `${nodeCidr} ${room}: use a wider range`);
    }
    if (plan.cni === "native" && isCidr(plan.podCidr) && controlPlanes + workers > podRangeCount(plan.podCidr)) {
        const room = `has a /24 for ${podRangeCount(plan.podCidr)} nodes, not ${controlPlanes + workers}`;
        report("network.podCidr", `${plan.podCidr} ${room}: use a wider range`);
    }
    return problems;
}
