import { z } from "zod";
import { input } from "../../schema/input";
import { httpUrl } from "../../schema/names";
import { switchable } from "../../schema/switchable";
import { chartOverridesSchema } from "../helm/spec";
import { DEMO_POLICY, DEMO_POLICY_NAME, metricName, policyName, policySchema, type PolicySpec } from "./policy-spec";

export const TAS_IMAGE = "intel/telemetry-aware-scheduling:0.7.0";

const text = input(z.string().min(1, "must not be empty"));
const atLeastOne = z.int().min(1, "must be at least 1");

const metricsSchema = z
    .strictObject({
        /** A Prometheus of your own, as pods reach it. @default one is installed, with node-exporter */
        prometheusUrl: input(
            httpUrl.refine(
                (url) => !/[@{]/.test(url),
                "must hold no user name, password or braces; give credentials in adapter.values",
            ),
        ).optional(),
        /** The Prometheus label that holds a Node's name. @default "node" */
        nodeLabel: z
            .string()
            .regex(/^[a-zA-Z_]\w*$/, "must be the name of a Prometheus label")
            .default("node"),
        /** Further metrics for policies: each name's PromQL, whose result must keep `nodeLabel`. @default {} */
        queries: z
            .record(
                metricName,
                z.string().regex(/^(?![^]*<<)\s*\S/, "must be a PromQL query, without the adapter's << >> templates"),
            )
            .default({}),
        /** Changes to the chart `prometheus`, which brings node-exporter. @default none */
        prometheus: chartOverridesSchema.optional(),
        /** Changes to the chart `prometheus-adapter`. @default none */
        adapter: chartOverridesSchema.optional(),
    })
    .refine(({ prometheus, prometheusUrl }) => !prometheus || !prometheusUrl, {
        path: ["prometheus"],
        error: "has no effect with prometheusUrl, since no Prometheus is installed; remove one of them",
    });

export const tasSchema = z.strictObject({
    /** TASPolicies, by name. @default {} */
    policies: z.record(policyName, policySchema).default({}),
    /** Adds `demo-policy` to the namespace `default`. @default false */
    demoPolicy: z.boolean().default(false),
    /** The TAS image. @default "intel/telemetry-aware-scheduling:0.7.0" */
    image: text.default(TAS_IMAGE),
    /** The login for the registry of `image`. @default none */
    imageCredentials: z
        .strictObject({
            /** The registry's host, with its port if it has one. */
            registry: text,
            /** The user. */
            username: text,
            /** The password or token. Kept secret. */
            password: text,
        })
        .optional(),
    /** How many TAS pods run on the control planes. @default 2 in a `Cluster` with several control planes, else 1 */
    replicas: atLeastOne.optional(),
    /** How often TAS reads the metrics, and the installed Prometheus scrapes them. @default 5 */
    syncSeconds: atLeastOne.max(30, "must be at most 30, so that a rate has two samples a minute").default(5),
    /** Each rank under `scheduleonmetric` is worth 10 times this; a scheduler plugin gives up to 100. @default 20 */
    weight: atLeastOne.default(20),
    /** Places pods unchecked, rather than keep them pending, while TAS or their policy is missing. @default false */
    ignorable: z.boolean().default(false),
    /** The address of the TAS Service. @default in a `Cluster`, number 13 of the service range; else any free one */
    clusterIp: z.ipv4("must be an IPv4 address").optional(),
    /** What serves the custom metrics API. Give `false` if the cluster already has an adapter. @default true */
    metrics: switchable(metricsSchema).prefault(true),
    /** Changes to the chart `descheduler`, or `false` to go without, or to run your own. @default true */
    descheduler: switchable(chartOverridesSchema).prefault(true),
});

export type TasSpec = z.output<typeof tasSchema>;
export type MetricsSpec = z.output<typeof metricsSchema>;

/** A policy of the user's own by the demo's name takes its place. */
export function policiesOf({ demoPolicy, policies }: TasSpec): Record<string, PolicySpec> {
    return { ...(demoPolicy && { [DEMO_POLICY_NAME]: DEMO_POLICY }), ...policies };
}

export function installsPrometheus({ metrics }: TasSpec): boolean {
    return metrics && !metrics.prometheusUrl;
}
