import { z } from "zod";
import { labelKey, labelValue } from "../../kubernetes/labels";
import { input } from "../../schema/input";
import { shortName } from "../../schema/names";

/** It becomes the key of a node label, and the value of a pod label. */
export const policyName = shortName(63);

export const metricName = z
    .string()
    .regex(/^[\w-]+$/, "must hold only letters, digits, underscores and hyphens, as in load1");

const ruleShape = {
    /** A metric of Nodes in the custom metrics API. */
    metricname: metricName,
    /** How the metric is compared with `target`. */
    operator: z.enum(["LessThan", "GreaterThan", "Equals"]),
    /** A whole number, since TAS takes no other. Give ratios as percentages. */
    target: input(z.int()),
};

const label = z.string().refine((text) => {
    const [key = "", value, ...more] = text.split("=");
    const isPair = more.length === 0 && !key.includes("/");
    return isPair && labelKey.safeParse(key).success && labelValue.safeParse(value).success;
}, "must be a label without a prefix, as in health=poor");

const labelingRule = z.strictObject({
    ...ruleShape,
    /** Each `key=value` becomes the node label `telemetry.aware.scheduling.<policy>/key=value`. */
    labels: z.array(label).min(1, "needs a label"),
});

const logicalOperator = z.enum(["anyOf", "allOf"]).optional();

const threshold = z.strictObject({
    /** A node breaks the strategy when any of its rules is true, or with `allOf` when all are. @default "anyOf" */
    logicalOperator,
    /** What is true of a node that breaks it. */
    rules: z.array(z.strictObject(ruleShape)).min(1, "needs a rule"),
});

const ranking = z.strictObject({
    /** The one metric that ranks the nodes. */
    rules: z
        .array(
            z.strictObject({
                /** A metric of Nodes in the custom metrics API. */
                metricname: ruleShape.metricname,
                /** `LessThan` prefers low values, `GreaterThan` high ones. */
                operator: z.enum(["LessThan", "GreaterThan"]),
            }),
        )
        .length(1, "must be exactly one rule, since TAS ignores all but the first"),
});

const labeling = z.strictObject({
    /** A node breaks the strategy when any of its rules is true, or with `allOf` when all are. @default "anyOf" */
    logicalOperator,
    /** What is true of a node that gets the labels. */
    rules: z.array(labelingRule).min(1, "needs a rule").superRefine(checkOneOperatorPerKey),
});

/** TAS picks among the rules for one key by their operator, and drops all of a node's labels if they disagree. */
function checkOneOperatorPerKey(rules: z.output<typeof labelingRule>[], context: z.RefinementCtx): void {
    const operators = new Map<string, string>();
    for (const [index, { labels, operator }] of rules.entries()) {
        for (const key of labels.map((text) => text.replace(/=.*/, ""))) {
            const first = operators.get(key) ?? operator;
            operators.set(key, first);
            if (first === operator) continue;
            const message = `must be ${first}, as in the earlier rule for the label ${key}`;
            context.addIssue({ code: "custom", path: [index, "operator"], message });
        }
    }
}

export const policySchema = z.strictObject({
    /** The namespace of the pods that use it, which must exist. @default "default" */
    namespace: input(z.string().min(1, "must not be empty")).default("default"),
    /** As in Intel's TASPolicy. */
    strategies: z
        .strictObject({
            /** Keeps new pods off the nodes that break it. @default none */
            dontschedule: threshold.optional(),
            /** Prefers the nodes with the best value. @default none */
            scheduleonmetric: ranking.optional(),
            /** Moves running pods off the nodes that break it, and keeps new ones off. @default none */
            deschedule: threshold.optional(),
            /** Labels the nodes that break it. @default none */
            labeling: labeling.optional(),
        })
        .refine((strategies) => Object.values(strategies).some(Boolean), "needs a strategy"),
});

export type PolicySpec = z.output<typeof policySchema>;

export const DEMO_POLICY_NAME = "demo-policy";

/** A node reports `health_metric` 1 to get no new pods, and 2 to lose those it has. */
export const DEMO_POLICY: PolicySpec = {
    namespace: "default",
    strategies: {
        dontschedule: { rules: [{ metricname: "health_metric", operator: "GreaterThan", target: 0 }] },
        deschedule: { rules: [{ metricname: "health_metric", operator: "GreaterThan", target: 1 }] },
        scheduleonmetric: { rules: [{ metricname: "cpu_used_percent", operator: "LessThan" }] },
        labeling: {
            rules: [{ metricname: "health_metric", operator: "GreaterThan", target: 0, labels: ["health=poor"] }],
        },
    },
};
