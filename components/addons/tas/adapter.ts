import type { AddonChart } from "../helm/addon-chart";
import type { TasCertificates } from "./certificates";
import { EVICTABLE, ON_CONTROL_PLANES_TOO } from "../placement";
import { ADAPTER } from "./names";
import { PROMETHEUS_CHARTS, PROMETHEUS_URL } from "./prometheus";
import type { MetricsSpec } from "./spec";

/** The chart lets the adapter list pods, but not the Nodes that TAS asks about. */
export const ADAPTER_RULES = [{ apiGroups: [""], resources: ["nodes"], verbs: ["list"] }];

const BUILT_IN_QUERIES = {
    cpu_used_percent: '100 - 100 * avg without (cpu) (rate(node_cpu_seconds_total{mode="idle"}[1m]))',
    memory_used_percent: "100 - 100 * node_memory_MemAvailable_bytes / node_memory_MemTotal_bytes",
};

/** Serves Prometheus's node metrics as the custom metrics API, which the API server reaches over verified TLS. */
export function adapterChart(metrics: MetricsSpec, { authority, adapter }: TasCertificates): AddonChart {
    return {
        chart: "prometheus-adapter",
        repository: PROMETHEUS_CHARTS,
        version: "5.3.0",
        values: {
            nameOverride: ADAPTER,
            fullnameOverride: ADAPTER,
            // Without a port the chart takes the URL as it is.
            prometheus: { url: metrics.prometheusUrl ?? PROMETHEUS_URL, port: 0 },
            rules: { default: false, custom: adapterRules(metrics) },
            metricsRelistInterval: "30s",
            tls: { enable: true, ca: authority, certificate: adapter.certificate, key: adapter.key },
            logLevel: 1,
            readinessProbe: { initialDelaySeconds: 2 },
            resources: { requests: { cpu: "50m", memory: "128Mi" } },
            tolerations: ON_CONTROL_PLANES_TOO,
            podAnnotations: EVICTABLE,
        },
    };
}

/** TAS keeps one value for each node, so every rule reduces a node's series to their highest. */
export function adapterRules({ nodeLabel, queries }: MetricsSpec): object[] {
    const resources = { overrides: { [nodeLabel]: { resource: "node" } } };
    const highest = (query: string): string => `max by (<<.GroupBy>>) (\n${query}\n)`;

    // Under Prometheus's name, and without `node_`, as Intel's policies have it. A counter's value means nothing.
    const gauges = ["^(node_.+)$", "^node_(.+)$"].map((matches) => ({
        seriesQuery: `{__name__=~"node_.+",__name__!~".+_total",${nodeLabel}!=""}`,
        resources,
        name: { matches, as: "${1}" },
        metricsQuery: highest("<<.Series>>{<<.LabelMatchers>>}"),
    }));
    // The adapter offers a metric only for a series that exists, and every scraped target has `up`.
    const computed = Object.entries({ ...BUILT_IN_QUERIES, ...queries }).map(([name, query]) => ({
        seriesQuery: `up{${nodeLabel}!=""}`,
        resources,
        name: { matches: "^up$", as: name },
        metricsQuery: highest(query),
    }));
    return [...gauges, ...computed];
}
