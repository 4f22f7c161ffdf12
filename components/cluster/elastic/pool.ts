import * as pulumi from "@pulumi/pulumi";
import { DynamicResource } from "../../engine/dynamic-resource";
import type { ElasticBounds, ElasticSite } from "../../infrastructure/elastic";
import type { AddonOptions } from "../../infrastructure/infrastructure";
import { InvalidArgumentsError } from "../../schema/problems";
import type { ControlPlane } from "../control-plane";
import type { Foundation } from "../foundation";
import type { Group } from "../group";
import type { ElasticCeilingInputs } from "./ceiling";
import type { ElasticMembersInputs } from "./members";
import { elasticLabels, elasticNode } from "./settings";
import type { TokenPublisherInputs } from "./token-publisher";
import { elasticUserData } from "./user-data";
import { elasticPoolProblems } from "./vet";

const CILIUM_STARTING = "node.cilium.io/agent-not-ready";

/** What all elastic pools of a cluster share. */
export interface ElasticGround {
    site: ElasticSite;
    /** Done when a new machine can join. */
    joinable: pulumi.Resource[];
    /** Done when the autoscaler and the keeper run. */
    controllers: pulumi.Resource[];
}

export function layElasticGround(
    { site: clusterSite, spec, plan, guard }: Foundation,
    controlPlane: ControlPlane,
    opts: AddonOptions,
): ElasticGround {
    const { parent } = opts;
    const site = clusterSite.createElasticSite?.({ parent, dependsOn: [guard] });
    if (!site) throw new Error("An infrastructure that has elastic groups must implement createElasticSite.");
    const { publishToken: program } = site;
    const joinable = !program
        ? []
        : controlPlane.nodes.map(
              ({ machine }) =>
                  new DynamicResource<TokenPublisherInputs>(
                      "TokenPublisher",
                      `${plan.name}-${machine.hostname}`,
                      { name: machine.hostname, machineId: machine.provisioned.id, ssh: machine.ssh, program },
                      { parent: machine, dependsOn: controlPlane.members, deletedWith: guard },
                  ),
          );
    const tuning = spec.autoscaler && {
        ...spec.autoscaler,
        startupTaints: [...spec.autoscaler.startupTaints, ...(plan.cni === "cilium" ? [CILIUM_STARTING] : [])],
    };
    const controllers = [...(tuning ? site.createAutoscaler(tuning, opts) : []), ...(site.createKeeper?.(opts) ?? [])];
    return { site, joinable, controllers };
}

/**
 * Makes a group whose machines join by themselves, and returns what is done when `min` of them are Ready. It follows
 * `after`, the control planes, so that no new kubelet is ever ahead of an API server.
 */
export function createElasticPool(
    group: Group,
    bounds: ElasticBounds,
    { site, joinable, controllers }: ElasticGround,
    after: pulumi.Resource[],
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
        { api, pool, max: bounds.max },
        { parent, dependsOn: after, deletedWith: guard },
    );
    const machines = site.createGroup(
        name,
        { ...bounds, ...marks, pool, size: spec.size, image: spec.image, userData },
        { parent, dependsOn: [...after, ...joinable, ceiling] },
    );

    const { maxUnavailable = 1, drainTimeoutSeconds } = spec;
    const inputs = {
        ...marks,
        api,
        // Without a pod network no node gets Ready.
        awaited: plan.cni === "none" ? 0 : bounds.min,
        rollout: { group: pool, maxUnavailable, drainTimeoutSeconds },
    };
    const opts = { parent, dependsOn: [machines, ...controllers], deletedWith: guard };
    return [new DynamicResource<ElasticMembersInputs>("ElasticMembers", name, inputs, opts)];
}
