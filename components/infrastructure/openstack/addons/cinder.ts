import { StorageClass } from "@pulumi/kubernetes/storage/v1/storageClass";
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { addonChart } from "../../../addons/helm/addon-chart";
import { HelmRelease } from "../../../addons/helm/release";
import { factsFor } from "../../../node/versions";
import { childOptions } from "../../../addons/child-options";
import { parse } from "../../../schema/parse";
import { addonShape, createConfig, NAMESPACE } from "./addon";
import { CONFIG_FOLDER } from "./cloud-conf";
import { cinderShape } from "./schema";

export const CINDER_DRIVER = "cinder.csi.openstack.org";

const schema = z.strictObject({
    ...addonShape,
    ...cinderShape,
    /** Waits until the driver's pods are ready. @default true */
    wait: z.boolean().default(true),
});
export type CinderCsiArgs = z.input<typeof schema>;

/** Cinder volumes for pods, through the StorageClass `cinder`. Needs a Kubernetes provider. */
export class CinderCsi extends pulumi.ComponentResource {
    constructor(name: string, args: CinderCsiArgs, opts: pulumi.ComponentResourceOptions = {}) {
        const subject = `CinderCsi "${name}"`;
        const spec = parse(subject, schema, args);
        super("kubeadm:openstack:CinderCsi", name, {}, opts);
        const child = childOptions(subject, this, opts);
        const { volumeType, availabilityZone } = spec;

        const BlockStorage = { "ignore-volume-az": availabilityZone !== undefined };
        const values = {
            clusterID: spec.clusterName,
            priorityClassName: "system-cluster-critical",
            secret: { enabled: true, hostMount: false, name: createConfig(name, spec, { BlockStorage }, child) },
            storageClass: { enabled: false },
            csi: {
                plugin: {
                    // By default it mounts the host's /etc/cacert. The Secret has the cloud's authority.
                    volumes: [],
                    volumeMounts: [{ name: "cloud-config", mountPath: CONFIG_FOLDER, readOnly: true }],
                    // A cluster may have no workers.
                    controllerPlugin: {
                        tolerations: [{ key: "node-role.kubernetes.io/control-plane", operator: "Exists" }],
                    },
                },
            },
        };
        const own = {
            chart: "openstack-cinder-csi",
            repository: "https://kubernetes.github.io/cloud-provider-openstack",
            version: factsFor(spec.kubernetesVersion).cinderChart,
            values,
        };
        const release = { name: "cinder-csi", namespace: NAMESPACE, createNamespace: false, wait: spec.wait };
        new HelmRelease(name, { ...addonChart(own, spec.helm), ...release }, child);

        const annotations = { "storageclass.kubernetes.io/is-default-class": String(spec.defaultClass) };
        new StorageClass(
            name,
            {
                metadata: { name: "cinder", annotations },
                provisioner: CINDER_DRIVER,
                // So that the volume is made in the zone of the pod's node.
                volumeBindingMode: "WaitForFirstConsumer",
                allowVolumeExpansion: true,
                parameters: {
                    ...(volumeType && { type: volumeType }),
                    ...(availabilityZone && { availability: availabilityZone }),
                },
            },
            child,
        );
        this.registerOutputs();
    }
}
