import type { AddonChart } from "../helm/addon-chart";
import { EVICTABLE, ON_CONTROL_PLANES_TOO } from "../placement";
import { hostOf, NAMESPACE } from "./names";

const SERVER = "tas-prometheus";
const TEXT_FILES = "/var/lib/node_exporter/textfile";

export const PROMETHEUS_URL = `http://${hostOf(SERVER)}`;
export const PROMETHEUS_CHARTS = "https://prometheus-community.github.io/helm-charts";
export const NODE_EXPORTER_PORT = 9100;

/** With the chart's own jobs any pod could ask to be scraped, and report any value for any node. */
const CHART_JOBS = [
    "prometheus",
    "prometheus-pushgateway",
    "kubernetes-api-servers",
    "kubernetes-nodes",
    "kubernetes-nodes-cadvisor",
    "kubernetes-service-endpoints",
    "kubernetes-service-endpoints-slow",
    "kubernetes-services",
    "kubernetes-pods",
    "kubernetes-pods-slow",
];

/** A Prometheus for scheduling alone: it scrapes node-exporter, and keeps two hours without a volume. */
export function prometheusChart(nodeLabel: string, syncSeconds: number): AddonChart {
    const off = { enabled: false };
    const exporters = { role: "pod", label: "app.kubernetes.io/name=prometheus-node-exporter" };
    return {
        chart: "prometheus",
        repository: PROMETHEUS_CHARTS,
        version: "29.27.0",
        values: {
            alertmanager: off,
            "kube-state-metrics": off,
            "prometheus-pushgateway": off,
            server: {
                fullnameOverride: SERVER,
                global: { scrape_interval: `${syncSeconds}s`, scrape_timeout: `${syncSeconds}s` },
                persistentVolume: off,
                retention: "2h",
                readinessProbeInitialDelay: 0,
                resources: { requests: { cpu: "50m", memory: "256Mi" } },
                tolerations: ON_CONTROL_PLANES_TOO,
                podAnnotations: EVICTABLE,
            },
            scrapeConfigs: {
                ...Object.fromEntries(CHART_JOBS.map((job) => [job, off])),
                "node-exporter": {
                    kubernetes_sd_configs: [
                        { role: "pod", namespaces: { names: [NAMESPACE] }, selectors: [exporters] },
                    ],
                    relabel_configs: [{ source_labels: ["__meta_kubernetes_pod_node_name"], target_label: nodeLabel }],
                },
            },
            "prometheus-node-exporter": {
                service: { listenOnAllInterfaces: false },
                // A node without metrics breaks no rule, so no taint may keep the exporter off one.
                tolerations: [{ operator: "Exists" }],
                priorityClassName: "system-node-critical",
                extraArgs: [`--collector.textfile.directory=${TEXT_FILES}`],
                extraHostVolumeMounts: [
                    {
                        name: "text-files",
                        hostPath: TEXT_FILES,
                        type: "DirectoryOrCreate",
                        mountPath: TEXT_FILES,
                        readOnly: true,
                    },
                ],
            },
        },
    };
}
