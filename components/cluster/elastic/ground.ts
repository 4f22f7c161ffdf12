import * as k8s from "@pulumi/kubernetes";
import type * as pulumi from "@pulumi/pulumi";
import { DynamicResource } from "../../engine/dynamic-resource";
import type { ElasticSite } from "../../infrastructure/elastic";
import type { AddonOptions } from "../../infrastructure/infrastructure";
import { KEEPER_NAMESPACE, MEMORY_NAME } from "../../keeper/protocol";
import type { ControlPlane } from "../control-plane";
import type { Foundation } from "../foundation";
import type { TokenPublisherInputs } from "./token-publisher";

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
        // It would judge an empty pool by its last node for good, whatever size and labels the pool has got since.
        args: { "node-info-cache-expire-time": "1m", ...spec.autoscaler.args },
    };
    const controllers = [...(tuning ? site.createAutoscaler(tuning, opts) : []), ...(site.createKeeper?.(opts) ?? [])];
    // Its content is the keeper's.
    const memory = new k8s.core.v1.ConfigMap(
        `${plan.name}-keeper-memory`,
        { metadata: { name: MEMORY_NAME, namespace: KEEPER_NAMESPACE } },
        { parent, provider: opts.providers[0], deletedWith: guard, dependsOn: opts.dependsOn },
    );
    return { site, joinable, controllers: [...controllers, memory] };
}
