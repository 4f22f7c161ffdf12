import * as k8s from "@pulumi/kubernetes";
import type * as pulumi from "@pulumi/pulumi";
import { POLICY_GROUP, POLICY_KIND, POLICY_PLURAL, POLICY_VERSION } from "./names";

type Schema = k8s.types.input.apiextensions.v1.JSONSchemaProps;

const object = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
    type: "object",
    properties,
    ...(required.length > 0 && { required }),
});
const oneOf = (...words: string[]): Schema => ({ type: "string", enum: words });

const rule = object(
    {
        metricname: { type: "string", pattern: "^[a-zA-Z0-9_-]+$" },
        operator: oneOf("Equals", "LessThan", "GreaterThan"),
        target: { type: "integer", format: "int64" },
        labels: { type: "array", items: { type: "string" } },
    },
    "metricname",
    "operator",
);

const strategy = object(
    {
        policyName: { type: "string" },
        logicalOperator: oneOf("anyOf", "allOf"),
        rules: { type: "array", items: rule },
    },
    "rules",
);

/** Only these four, since an unknown one makes TAS drop the rest of its policy. */
const strategies = object({
    dontschedule: strategy,
    scheduleonmetric: strategy,
    deschedule: strategy,
    labeling: strategy,
});

export function createPolicyDefinition(name: string, opts: pulumi.CustomResourceOptions): pulumi.Resource {
    const openAPIV3Schema = object({ spec: object({ strategies }, "strategies") }, "spec");
    return new k8s.apiextensions.v1.CustomResourceDefinition(
        name,
        {
            metadata: { name: `${POLICY_PLURAL}.${POLICY_GROUP}` },
            spec: {
                group: POLICY_GROUP,
                scope: "Namespaced",
                names: { kind: POLICY_KIND, plural: POLICY_PLURAL },
                versions: [{ name: POLICY_VERSION, served: true, storage: true, schema: { openAPIV3Schema } }],
            },
        },
        opts,
    );
}
