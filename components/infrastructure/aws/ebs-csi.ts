import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { childOptions } from "../../addons/child-options";
import { containerEnv } from "../../addons/flags";
import { addonChart } from "../../addons/helm/addon-chart";
import { HelmRelease } from "../../addons/helm/release";
import { ON_CONTROL_PLANES } from "../../addons/placement";
import { parse } from "../../schema/parse";
import { ebsCsiShape, inClusterShape } from "./addon-schemas";

export const EBS_DRIVER = "ebs.csi.aws.com";

const CHART = {
    chart: "aws-ebs-csi-driver",
    repository: "https://kubernetes-sigs.github.io/aws-ebs-csi-driver",
    version: "2.64.0",
};

const schema = z.strictObject({ ...inClusterShape, ...ebsCsiShape });

export type EbsCsiArgs = z.input<typeof schema>;

/** The storage driver for EBS, and a StorageClass of encrypted gp3 volumes. */
export class EbsCsi extends pulumi.ComponentResource {
    readonly release: HelmRelease;
    readonly storageClass: k8s.storage.v1.StorageClass;

    constructor(name: string, args: EbsCsiArgs, opts: pulumi.ComponentResourceOptions = {}) {
        const subject = `EbsCsi "${name}"`;
        const { clusterName, region, endpoints, defaultClass, ...overrides } = parse(subject, schema, args);
        super("kubeadm:aws:EbsCsi", name, {}, opts);
        const child = childOptions(subject, this, opts);

        const env = containerEnv({
            AWS_EC2_ENDPOINT: endpoints.services,
            AWS_EC2_METADATA_SERVICE_ENDPOINT: endpoints.metadata,
        });
        const values = {
            controller: { ...ON_CONTROL_PLANES, region, k8sTagClusterId: clusterName, env },
            // Pods on workers cannot reach the metadata service, and the cloud controller's labels say as much.
            node: { metadataSources: "kubernetes", env },
        };
        const chart = addonChart({ ...CHART, values }, overrides);
        this.release = new HelmRelease(
            `${name}-ebs-csi`,
            { ...chart, name: CHART.chart, namespace: "kube-system" },
            child,
        );

        const annotations = { "storageclass.kubernetes.io/is-default-class": String(defaultClass) };
        this.storageClass = new k8s.storage.v1.StorageClass(
            name,
            {
                metadata: { name: "gp3", annotations },
                provisioner: EBS_DRIVER,
                parameters: { type: "gp3", encrypted: "true" },
                // A volume cannot leave its zone, so it is made where its pod lands.
                volumeBindingMode: "WaitForFirstConsumer",
                allowVolumeExpansion: true,
            },
            child,
        );
        this.registerOutputs();
    }
}
