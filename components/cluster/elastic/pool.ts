import * as pulumi from "@pulumi/pulumi";
import { PROVISION_SECONDS } from "../../addons/autoscaler/tuning";
import { DynamicResource } from "../../engine/dynamic-resource";
import { InvalidArgumentsError } from "../../schema/problems";
import type { Group } from "../group";
import type { ElasticCeilingInputs } from "./ceiling";
import type { ElasticGround } from "./ground";
import type { ElasticMembersInputs } from "./members";
import type { ElasticRenewalInputs } from "./renewal";
import { elasticLabels, elasticNode, settingsDigest } from "./settings";
import type { Autoscale } from "./spec";
import { elasticUserData } from "./user-data";
import { elasticPoolProblems } from "./vet";

/**
 * Makes a group whose machines join by themselves, and returns what is done when `min` of them are Ready. It follows
 * `after`, the control planes, so that no new kubelet is ever ahead of an API server. Its running nodes are renewed after `workers`.
 */
export function createElasticPool(
    group: Group,
    { min, max, spot, load, heal, renewOn }: Autoscale,
    { site, joinable, controllers }: ElasticGround,
    after: pulumi.Resource[],
    workers: pulumi.Resource[],
): pulumi.Resource[] {
    const { name: pool, spec, foundation, parent } = group;
    const { api, plan, guard, internalEndpoint } = foundation;
    const name = `${plan.name}-${pool}`;
    const marks = { labels: elasticLabels(group), taints: spec.taints };

    const vetted = elasticPoolProblems(group).then((problems) => {
        if (problems.length > 0) throw new InvalidArgumentsError(`Cluster "${plan.name}"`, problems);
        const server = pulumi.interpolate`https://${internalEndpoint}`;
        return elasticNode(group, { server, caCertificate: api.caCertificate, identify: site.identify });
    });
    const userData = pulumi.output(vetted).apply((node) => elasticUserData(node).toString("base64"));
    const ceiling = new DynamicResource<ElasticCeilingInputs>(
        "ElasticCeiling",
        name,
        { api, pool, max },
        { parent, dependsOn: after, deletedWith: guard },
    );
    const machines = site.createGroup(
        name,
        { min, max, spot, ...marks, pool, size: spec.size, image: spec.image, userData },
        { parent, dependsOn: [...after, ...joinable, ceiling] },
    );

    const { maxUnavailable = 1, drainTimeoutSeconds, generation, taints } = spec;
    const { autoscaler, kubernetesVersion } = foundation.spec;
    const joinSeconds = (autoscaler && autoscaler.provisionTimeoutSeconds) || PROVISION_SECONDS;
    const rollout = { group: pool, maxUnavailable, drainTimeoutSeconds };
    const members = new DynamicResource<ElasticMembersInputs>(
        "ElasticMembers",
        name,
        {
            ...marks,
            joinSeconds,
            api,
            rollout,
            // Without a pod network no node gets Ready.
            awaited: plan.cni === "none" ? 0 : min,
            policy: { min, max, drainTimeoutSeconds, joinSeconds, load, heal },
        },
        { parent, dependsOn: [machines, ...controllers], deletedWith: guard },
    );

    const settings = settingsDigest(group);
    const revision = {
        generation,
        ...(renewOn !== "generation" && { kubernetesVersion }),
        ...(renewOn === "change" && { settings }),
    };
    const renewal = new DynamicResource<ElasticRenewalInputs>(
        "ElasticRenewal",
        name,
        {
            api,
            rollout,
            revision,
            settings,
            taints,
            min,
            max,
            joinSeconds,
            canGrow: Boolean(autoscaler),
            isUnderWay: false,
        },
        { parent, dependsOn: [members, ...workers], deletedWith: guard },
    );
    return [members, renewal];
}
