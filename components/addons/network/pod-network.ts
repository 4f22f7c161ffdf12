import type * as pulumi from "@pulumi/pulumi";
import type { Foundation } from "../../cluster/foundation";
import type { AddonOptions } from "../../infrastructure/infrastructure";
import { addonChart } from "../helm/addon-chart";
import { HelmRelease } from "../helm/release";
import { CALICO_CRDS, needsCalicoCrds, NETWORK_CHARTS } from "./charts";

export function createPodNetwork(
    cni: keyof typeof NETWORK_CHARTS,
    { spec, plan, site }: Foundation,
    opts: AddonOptions,
): pulumi.Resource {
    const { podCidr, mtu = site.mtu, helm, crdChart = CALICO_CRDS } = spec.network;
    const { namespace, ...chart } = NETWORK_CHARTS[cni]({ podCidr, mtu, controlPlanes: spec.controlPlane.count });
    const dependsOn = [...opts.dependsOn];

    if (needsCalicoCrds(cni, helm?.version)) {
        // Undoing it would delete every policy with its definition.
        const crds = {
            ...addonChart({ ...chart, values: {} }, { ...helm, chart: crdChart, values: {} }),
            rollbackOnFailure: false,
        };
        dependsOn.push(new HelmRelease(`${plan.name}-calico-crds`, { ...crds, name: "calico-crds", namespace }, opts));
    }
    // Helm would wait for a pod on every node: also on a dead one, and on those that wait for a cloud controller.
    // The cluster waits for its nodes to be Ready, which is the proof.
    const release = { ...addonChart(chart, helm), name: cni, namespace, wait: false };
    return new HelmRelease(`${plan.name}-${cni}`, release, { ...opts, dependsOn });
}
