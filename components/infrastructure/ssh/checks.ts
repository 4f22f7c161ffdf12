import { API_SERVER_PORT } from "../../node/kubeadm-config";
import { overlaps } from "../../schema/cidr";
import { formatPath, type Problem, under } from "../../schema/problems";
import type { ClusterPlan, MachineRequest } from "../infrastructure";
import type { SshSpec } from "./schema";

/** Why these hosts cannot hold the cluster. Paths start at the cluster's arguments. */
export function planProblems(spec: SshSpec, plan: ClusterPlan): Problem[] {
    const perGroup = plan.groups.flatMap((group) => [
        ...under(group.path, shapeProblems(group)),
        ...group.hostnames.flatMap((name) => [
            ...missingHostProblems(spec, name, formatPath(group.path)),
            ...addressProblems(spec, name, plan),
        ]),
    ]);
    return [...perGroup, ...under(["infrastructure", "endpoint"], endpointProblems(spec, controlPlanesOf(plan)))];
}

export function controlPlanesOf(plan: ClusterPlan): string[] {
    return plan.groups.flatMap((group) => (group.role === "control-plane" ? group.hostnames : []));
}

export function shapeProblems(request: Pick<MachineRequest, "size" | "image">): Problem[] {
    return (["size", "image"] as const)
        .filter((key) => request[key] !== undefined)
        .map((key) => ({ path: [key], message: "cannot be chosen for machines that exist already; remove it" }));
}

export function missingHostProblems({ hosts }: SshSpec, name: string, wantedBy: string): Problem[] {
    if (Object.hasOwn(hosts, name)) return [];
    const message = `is required by ${wantedBy}. To remove a node, lower its group's count and list it under retired`;
    return [{ path: ["infrastructure", "hosts", name], message }];
}

function addressProblems({ hosts }: SshSpec, name: string, plan: ClusterPlan): Problem[] {
    const address = hosts[name]?.address;
    return (["podCidr", "serviceCidr"] as const)
        .filter((key) => typeof address === "string" && overlaps(plan[key], `${address}/32`))
        .map((key) => ({
            path: ["network", key],
            message: `${plan[key]} holds the address of ${name} (${address}); choose another range`,
        }));
}

function endpointProblems({ endpoint, hosts }: SshSpec, controlPlanes: string[]): Problem[] {
    if (controlPlanes.length === 1) return [];
    const remedy = "give a load balancer, a virtual address or a DNS name that outlives any one of them";
    if (!endpoint) return [{ path: [], message: `is required with ${controlPlanes.length} control planes: ${remedy}` }];

    const internal = endpoint.internalHost ?? endpoint.host;
    const only = controlPlanes.find((name) => hosts[name]?.address === internal);
    return only && endpoint.port === API_SERVER_PORT
        ? [{ path: [], message: `is ${only} alone, but there are several control planes: ${remedy}` }]
        : [];
}
