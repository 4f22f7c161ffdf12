import type * as pulumi from "@pulumi/pulumi";
import { gte } from "semver";
import type { Foundation } from "../../cluster/foundation";
import type { AddonOptions } from "../../infrastructure/infrastructure";
import { addonChart } from "../helm/addon-chart";
import { HelmRelease } from "../helm/release";
import { NETWORK_CHARTS } from "./charts";

const CALICO_CRDS = { chart: "crd.projectcalico.org.v1", since: "3.32.0" };

export function createPodNetwork(
    cni: keyof typeof NETWORK_CHARTS,
    { spec, plan, site }: Foundation,
    opts: AddonOptions,
): pulumi.Resource {
    const { podCidr, mtu = site.mtu, helm, crdChart = CALICO_CRDS.chart } = spec.network;
    const { namespace, ...chart } = NETWORK_CHARTS[cni]({ podCidr, mtu, controlPlanes: spec.controlPlane.count });
    const dependsOn = [...opts.dependsOn];

    if (cni === "calico" && gte(helm?.version ?? chart.version, CALICO_CRDS.since)) {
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
