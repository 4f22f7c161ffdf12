import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { parse } from "../schema/parse";
import type { Cluster } from "./cluster";
import { createElasticPool } from "./elastic/pool";
import { sizingProblems } from "./elastic/spec";
import {
    awaitReady,
    type ClusterNode,
    createMember,
    createNodes,
    createRoster,
    type Group,
    memberInputs,
} from "./group";
import { poolName, poolSchema } from "./spec/group";
import { retiredProblems } from "./spec/plan";

const nodePoolSchema = z.strictObject({ name: poolName, ...poolSchema.shape });

export interface NodePoolArgs extends z.input<typeof poolSchema> {
    /** The cluster that its nodes join. */
    cluster: Cluster;
    /** The start of its nodes' names. @default the resource's name */
    name?: string;
}

/** Workers of one kind. A `Cluster` makes one for each of its `pools`, and more can be added from outside. */
export class NodePool extends pulumi.ComponentResource {
    /** Empty if it has `autoscale`, since its nodes then come and go. */
    readonly nodes: ClusterNode[];
    /** Done when its nodes are Ready. */
    readonly ready: pulumi.Resource[];

    constructor(
        resourceName: string,
        { cluster, name = resourceName, ...args }: NodePoolArgs,
        opts?: pulumi.ComponentResourceOptions,
    ) {
        const subject = `NodePool "${resourceName}"`;
        const spec = parse(subject, nodePoolSchema, { name, ...args }, [
            ...retiredProblems(name, args.retired),
            ...sizingProblems(args),
            ...(cluster?.foundation ? [] : [{ path: ["cluster"], message: "is required, and must be a Cluster" }]),
        ]);
        cluster.admitPool(subject, name, spec);
        super("kubeadm:index:NodePool", resourceName, {}, opts);
        cluster.include(this);

        const group: Group = { name, role: "worker", spec, foundation: cluster.foundation, parent: this };
        this.nodes = spec.autoscale
            ? []
            : createNodes(group, createRoster(`${cluster.foundation.plan.name}-${name}`, group));
        // After every control plane, so that no kubelet is ever ahead of an API server.
        const members = this.nodes.map((node) =>
            createMember(group, node, memberInputs(group, node), cluster.controlPlane.members),
        );
        cluster.staticWorkers.push(...members);
        const { controlPlane, nodeAddons, staticWorkers } = cluster;
        this.ready = spec.autoscale
            ? createElasticPool(
                  group,
                  spec.autoscale,
                  cluster.elasticGround(),
                  [...controlPlane.members, ...nodeAddons],
                  staticWorkers,
              )
            : awaitReady(group, this.nodes, [...members, ...nodeAddons]);
        this.registerOutputs();
    }
}
