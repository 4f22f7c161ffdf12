import type { Foundation } from "../cluster/foundation";
import type { AddonOptions } from "../infrastructure/infrastructure";
import { type AddonChart, addonChart } from "./helm/addon-chart";
import { HelmRelease } from "./helm/release";
import { EVICTABLE, ON_CONTROL_PLANES_TOO } from "./placement";

/** It checks each kubelet's certificate against the cluster's authority, as it does unless told not to. */
const CHART: AddonChart = {
    chart: "metrics-server",
    repository: "https://kubernetes-sigs.github.io/metrics-server",
    version: "3.13.1",
    values: {
        // The API server checks it in turn. Nothing renews this certificate, so it lasts as long as the authority.
        apiService: { insecureSkipTLSVerify: false },
        tls: { type: "helm", helm: { certDurationDays: 3650 } },
        podAnnotations: EVICTABLE,
        tolerations: ON_CONTROL_PLANES_TOO,
    },
};

/** Serves `kubectl top` and the horizontal pod autoscaler, unless it is off or could not run. */
export function createMetricsServer({ spec, plan, infrastructure }: Foundation, opts: () => AddonOptions): void {
    const hasNetwork = plan.cni !== "none";
    const { metricsServer = hasNetwork && !infrastructure.traits.offline && { helm: undefined } } = spec;
    if (!metricsServer) return;
    const release = { name: "metrics-server", namespace: "kube-system", wait: hasNetwork };
    new HelmRelease(`${plan.name}-metrics-server`, { ...addonChart(CHART, metricsServer.helm), ...release }, opts());
}
