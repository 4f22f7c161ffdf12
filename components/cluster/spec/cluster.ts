import { z } from "zod";
import { tasSchema } from "../../addons/tas/spec";
import { chartOverridesSchema } from "../../addons/helm/spec";
import { tuningSchema } from "../../addons/autoscaler/tuning";
import { minorOf, SUPPORTED_MINORS } from "../../node/versions";
import { switchable } from "../../schema/switchable";
import { controlPlaneSchema } from "./control-plane";
import { poolName, poolSchema } from "./group";
import { networkSchema } from "./network";
import { nodesSchema } from "./nodes";

export const kubernetesVersion = z
    .string()
    .overwrite((version) => version.trim().replace(/^v/, ""))
    .superRefine((version, context) => {
        if (!/^\d+\.\d+\.(?:0|[1-9]\d*)$/.test(version)) {
            context.addIssue("must be a full version such as 1.36.5, so that it never changes unasked");
        } else if (!SUPPORTED_MINORS.includes(minorOf(version))) {
            context.addIssue(`${version} is not supported; use ${SUPPORTED_MINORS[0]} to ${SUPPORTED_MINORS.at(-1)}`);
        }
    });

export const clusterSchema = z.strictObject({
    /** The exact Kubernetes version, from 1.33 to 1.37. */
    kubernetesVersion,
    /** Address ranges, the DNS domain and the pod network. @default {} */
    network: networkSchema.prefault({}),
    /** The control planes and their components. @default one control plane */
    controlPlane: controlPlaneSchema.prefault({}),
    /** Pools of workers, by name. @default {} */
    pools: z.record(poolName, poolSchema).default({}),
    /** The autoscaler that comes with the first pool that has `autoscale`, or `false` to bring your own. @default true */
    autoscaler: switchable(tuningSchema).prefault(true),
    /** What every node gets. @default {} */
    nodes: nodesSchema.prefault({}),
    /** Places the pods that opt in by their nodes' metrics. See docs/tas.md. @default false */
    telemetryAwareScheduling: switchable(tasSchema).default(false),
    /** Serves `kubectl top` and pod autoscaling. @default true, unless machines cannot pull images or `cni` is `none` */
    metricsServer: switchable(
        z.strictObject({
            /** Another source or more values for its chart. @default none */
            helm: chartOverridesSchema.optional(),
        }),
    ).optional(),
    /** How long the certificate in `kubeconfig` lasts. `pulumi up` renews it in its last third. @default 8760 */
    adminCertificateHours: z.int().min(1, "must be at least 1").default(8760),
    /** Makes Pulumi refuse to delete the cluster or its keys. Nodes can still be removed. @default false */
    protect: z.boolean().default(false),
});

export type ClusterSpec = z.output<typeof clusterSchema>;
