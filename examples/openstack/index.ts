// A highly available cluster on OpenStack, with a Kubernetes resource of your own in it.
import * as k8s from "@pulumi/kubernetes";
import { Cluster } from "pulumi-kubeadm";
import { OpenStackInfrastructure } from "pulumi-kubeadm/openstack";

const cluster = new Cluster("shop", {
    kubernetesVersion: "1.36.5",
    infrastructure: new OpenStackInfrastructure("shop", {
        externalNetwork: "public",
        image: "Ubuntu 24.04",
        allowedCidrs: ["203.0.113.0/24"], // put your own addresses here
    }),
    controlPlane: { count: 3, size: "m1.medium" },
    pools: { general: { count: 3, size: "m1.large", labels: { tier: "web" } } },
});

new k8s.core.v1.Namespace("shop", { metadata: { name: "shop" } }, { provider: cluster.provider });

export const kubeconfig = cluster.kubeconfig;
