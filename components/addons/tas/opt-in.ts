import type * as k8s from "@pulumi/kubernetes";
import { parse } from "../../schema/parse";
import { append, each, fields } from "./edits";
import { POLICY_LABEL, TELEMETRY_RESOURCE } from "./names";
import type { TasPolicy } from "./policy";
import { policyName } from "./policy-spec";

type PodTemplate = k8s.types.input.core.v1.PodTemplateSpec;

/**
 * A copy of a pod template that follows a policy of its own namespace. It gets the label that names the policy, the
 * resource that makes the scheduler ask TAS, and the node affinity that `deschedule` works through.
 */
export function withTasPolicy(policy: TasPolicy | string, template: PodTemplate): PodTemplate {
    const name = typeof policy === "string" ? parse("The policy of withTasPolicy", policyName, policy) : policy.name;
    // The scheduler looks only at the resource's name. No node has any of it, so to the descheduler and the
    // autoscaler a pod that asks for more than 0 fits nowhere, and they would neither move it nor add a node for it.
    const none = fields({ [TELEMETRY_RESOURCE]: () => "0" });
    const notViolating = { key: name, operator: "NotIn", values: ["violating"] };
    // A node need match only one of the terms, so each must have it.
    const nodeSelectorTerms = each(fields({ matchExpressions: append(notViolating) }), [{}]);

    return fields({
        metadata: fields({ labels: fields({ [POLICY_LABEL]: () => name }) }),
        spec: fields({
            containers: each(fields({ resources: fields({ requests: none, limits: none }) })),
            affinity: fields({
                nodeAffinity: fields({ requiredDuringSchedulingIgnoredDuringExecution: fields({ nodeSelectorTerms }) }),
            }),
        }),
    })(template) as PodTemplate;
}
