// A cluster on this machine, with a Helm chart from a folder. Needs Linux and root.
import { Cluster, HelmRelease } from "pulumi-kubeadm";
import { LocalInfrastructure } from "pulumi-kubeadm/local";

const cluster = new Cluster("lab", {
    kubernetesVersion: "1.34.3",
    // Not the default range, so that it can run beside the cluster of `npm start`.
    infrastructure: new LocalInfrastructure("lab", { nodeCidr: "10.78.0.0/24" }),
    pools: { general: { count: 2 } },
});

new HelmRelease("hello", { cluster, chart: "./chart", namespace: "hello", values: { replicaCount: 2 } });

export const kubeconfig = cluster.kubeconfig;
