import type { ClusterSpec } from "../../cluster/spec/cluster";
import type { Cni } from "../../infrastructure/infrastructure";
import type { Problem } from "../../schema/problems";
import { hasChart } from "./charts";

/** Settings that the chosen pod network would pass over in silence. */
export function podNetworkProblems(cni: Cni, network: ClusterSpec["network"]): Problem[] {
    const applies = { mtu: hasChart(cni), helm: hasChart(cni), crdChart: cni === "calico" };
    return (["mtu", "helm", "crdChart"] as const)
        .filter((key) => network[key] !== undefined && !applies[key])
        .map((key) => ({ path: ["network", key], message: `has no effect when cni is ${cni}; remove it` }));
}
