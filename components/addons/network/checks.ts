import type { ClusterSpec } from "../../cluster/spec/cluster";
import type { Cni } from "../../infrastructure/infrastructure";
import { type Problem, under } from "../../schema/problems";
import { overrideProblems } from "../helm/addon-chart";
import { kindOf } from "../helm/checks";
import { CALICO_CRDS, hasChart, needsCalicoCrds } from "./charts";

type Network = ClusterSpec["network"];

export function podNetworkProblems(cni: Cni, network: Network): Problem[] {
    const own = [...idleSettings(cni, network), ...crdSourceProblems(cni, network)];
    return under(["network"], [...own, ...under(["helm"], overrideProblems(network.helm))]);
}

/** Settings that the chosen pod network would pass over in silence. */
function idleSettings(cni: Cni, network: Network): Problem[] {
    const applies = { mtu: hasChart(cni), helm: hasChart(cni), crdChart: cni === "calico" };
    return (["mtu", "helm", "crdChart"] as const)
        .filter((key) => network[key] !== undefined && !applies[key])
        .map((key) => ({ path: [key], message: `has no effect when cni is ${cni}; remove it` }));
}

/** A bare name would be looked up in Calico's own repository, which would so get a mirror's credentials. */
function crdSourceProblems(cni: Cni, { helm, crdChart = CALICO_CRDS }: Network): Problem[] {
    const isAstray =
        needsCalicoCrds(cni, helm?.version) &&
        helm?.chart &&
        kindOf(helm.chart) !== "name" &&
        kindOf(crdChart) === "name";
    return isAstray
        ? [{ path: ["crdChart"], message: `must be the address or path of ${CALICO_CRDS}, as helm.chart is one` }]
        : [];
}
