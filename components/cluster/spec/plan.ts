import { POD_NETWORK_TRAFFIC } from "../../addons/network/traffic";
import { tasTraffic } from "../../addons/tas/in-cluster";
import type { ClusterPlan, GroupPlan, Infrastructure } from "../../infrastructure/infrastructure";
import { prefixLength } from "../../schema/cidr";
import type { Problem } from "../../schema/problems";
import { elasticProblems } from "../elastic/spec";
import type { ClusterSpec } from "./cluster";
import { CONTROL_PLANE, type GroupSpec, hostnameOf, ordinalsOf } from "./group";
import { KUBERNETES_TRAFFIC } from "./traffic";

const NODE_PREFIX_LENGTH = 24;

export function planOf(name: string, spec: ClusterSpec, infrastructure: Infrastructure): ClusterPlan {
    const { podCidr, serviceCidr, cni = infrastructure.traits.defaultCni } = spec.network;
    const pools = Object.entries(spec.pools).map(([pool, poolSpec]) => groupPlan(pool, poolSpec));
    const groups = [groupPlan(CONTROL_PLANE, spec.controlPlane), ...pools];
    return {
        name,
        kubernetesVersion: spec.kubernetesVersion,
        podCidr,
        serviceCidr,
        cni,
        groups,
        traffic: [...KUBERNETES_TRAFFIC, ...POD_NETWORK_TRAFFIC[cni], ...tasTraffic(spec)],
    };
}

export function groupPlan(name: string, spec: GroupSpec): GroupPlan {
    return {
        path: name === CONTROL_PLANE ? ["controlPlane"] : ["pools", name],
        role: name === CONTROL_PLANE ? "control-plane" : "worker",
        hostnames: ordinalsOf(name, spec).map((ordinal) => hostnameOf(name, ordinal)),
        autoscale: spec.autoscale,
        size: spec.size,
        image: spec.image,
    };
}

/** Why a plan whose arguments are each valid still cannot be built. */
export function planProblems(plan: ClusterPlan, infrastructure: Infrastructure): Problem[] {
    const problems = [...infrastructure.checkCluster(plan), ...elasticProblems(plan, infrastructure)];
    const nodes = plan.groups.reduce((sum, group) => sum + (group.autoscale?.max ?? group.hostnames.length), 0);
    const room = 2 ** (NODE_PREFIX_LENGTH - prefixLength(plan.podCidr));
    if (nodes > room) {
        problems.push({
            path: ["network", "podCidr"],
            message: `${plan.podCidr} has a /${NODE_PREFIX_LENGTH} for ${room} nodes, but the cluster has ${nodes}; use a larger range`,
        });
    }
    if (plan.cni === "native" && infrastructure.traits.defaultCni !== "native") {
        problems.push({ path: ["network", "cni"], message: "this infrastructure has no native pod network" });
    }
    return problems;
}

/** A misspelt name would retire nothing, and the lowered count would then remove another node. */
export function retiredProblems(group: string, retired: unknown): Problem[] {
    return (Array.isArray(retired) ? retired : []).flatMap((name: unknown, index) =>
        typeof name !== "string" || (name.startsWith(`${group}-`) && /^[1-9]\d*$/.test(name.slice(group.length + 1)))
            ? []
            : [
                  {
                      path: ["retired", index],
                      message: `must name a node of this group, such as ${hostnameOf(group, 2)}; \`pulumi-kubeadm status\` gives each Node's`,
                  },
              ],
    );
}
