import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { kubernetesVersion } from "../../cluster/spec/cluster";
import { SUPPORTED_MINORS } from "../../node/versions";
import { parse } from "../../schema/parse";
import { InvalidArgumentsError } from "../../schema/problems";
import { type AddonChart, addonChart } from "../helm/addon-chart";
import { HelmRelease } from "../helm/release";
import type { ChartOverrides } from "../helm/spec";
import { ADAPTER_RULES, adapterChart } from "./adapter";
import { TasCertificates } from "./certificates";
import { createPolicyDefinition } from "./crd";
import { deschedulerChart } from "./descheduler";
import { schedulerExtender } from "./extender";
import { ADAPTER, NAMESPACE } from "./names";
import { TasPolicy } from "./policy";
import { prometheusChart } from "./prometheus";
import { grant } from "./rbac";
import { createServer } from "./server";
import { installsPrometheus, policiesOf, tasSchema } from "./spec";

const argsSchema = tasSchema.extend({
    /** The cluster's version, which picks the descheduler's. @default the newest supported one */
    kubernetesVersion: kubernetesVersion.default(`${SUPPORTED_MINORS.at(-1)}.0`),
});

export interface TelemetryAwareSchedulingArgs extends z.input<typeof argsSchema> {
    /** Given by a `Cluster`, whose schedulers need them before TAS can exist. @default its own */
    certificates?: TasCertificates;
}

/**
 * Intel's scheduler extender, with the metrics that it reads and the descheduler that acts on its labels.
 * A `Cluster` makes one from its option `telemetryAwareScheduling`. Alone, it takes a Kubernetes provider.
 */
export class TelemetryAwareScheduling extends pulumi.ComponentResource {
    /** The entry that a scheduler needs in its configuration's `extenders`. A secret. A `Cluster` adds it itself. */
    readonly schedulerExtender: pulumi.Output<object>;
    /** Done when TAS answers. A policy that is made elsewhere should depend on it. */
    readonly service: k8s.core.v1.Service;
    readonly policies: Record<string, TasPolicy>;

    constructor(
        name: string,
        { certificates: given, ...args }: TelemetryAwareSchedulingArgs = {},
        opts: pulumi.ComponentResourceOptions = {},
    ) {
        const subject = `TelemetryAwareScheduling "${name}"`;
        const spec = parse(subject, argsSchema, args);
        super("kubeadm:index:TelemetryAwareScheduling", name, {}, opts);
        if (!this.getProvider("kubernetes:core/v1:Namespace")) {
            const message = "need a Kubernetes provider in the options, as in { provider }";
            throw new InvalidArgumentsError(subject, [{ path: [], message }]);
        }
        const child = { parent: this, dependsOn: opts.dependsOn, deletedWith: opts.deletedWith };
        const after = (...dependsOn: pulumi.Resource[]): pulumi.CustomResourceOptions =>
            pulumi.mergeOptions(child, { dependsOn });

        // node-exporter reads the host.
        const level = installsPrometheus(spec) ? "privileged" : "baseline";
        const labels = { "pod-security.kubernetes.io/enforce": level };
        const namespace = new k8s.core.v1.Namespace(name, { metadata: { name: NAMESPACE, labels } }, child);
        const certificates = given ?? new TasCertificates(name, { parent: this });
        this.service = createServer(name, spec, certificates, after(namespace, createPolicyDefinition(name, child)));
        this.schedulerExtender = pulumi.output(schedulerExtender(spec, this.service.spec.clusterIP, certificates));

        const install = (chart: AddonChart, overrides?: ChartOverrides, ...needs: pulumi.Resource[]): HelmRelease =>
            new HelmRelease(
                `${name}-${chart.chart}`,
                {
                    ...addonChart(chart, overrides),
                    name: `tas-${chart.chart}`,
                    namespace: NAMESPACE,
                    createNamespace: false,
                },
                after(namespace, ...needs),
            );
        const { metrics, descheduler } = spec;
        if (metrics) {
            if (installsPrometheus(spec))
                install(prometheusChart(metrics.nodeLabel, spec.syncSeconds), metrics.prometheus);
            const rights = grant(`${name}-adapter`, ADAPTER, ADAPTER_RULES, child);
            install(adapterChart(metrics, certificates), metrics.adapter, rights);
        }
        if (descheduler) install(deschedulerChart(spec.kubernetesVersion), descheduler);

        this.policies = Object.fromEntries(
            Object.entries(policiesOf(spec)).map(([policy, policySpec]) => [
                policy,
                new TasPolicy(`${name}-${policy}`, { ...policySpec, name: policy }, after(this.service)),
            ]),
        );
        this.registerOutputs();
    }
}
