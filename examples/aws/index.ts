// A cluster on EC2 with an elastic pool of spot instances, which grows from zero for pods that tolerate its taint.
import { Cluster } from "pulumi-kubeadm";
import { AwsInfrastructure } from "pulumi-kubeadm/aws";

const cluster = new Cluster("jobs", {
    kubernetesVersion: "1.36.5",
    infrastructure: new AwsInfrastructure("jobs", {
        region: "eu-west-1",
        allowedCidrs: ["203.0.113.0/24"], // put your own addresses here
    }),
    controlPlane: { count: 3, size: "m7i.large" },
    pools: {
        general: { count: 2, size: "m7i.large" },
        batch: { autoscale: { min: 0, max: 20, spot: true }, size: "c7i.xlarge", taints: ["batch=true:NoSchedule"] },
    },
});

export const kubeconfig = cluster.kubeconfig;
