import * as pulumi from "@pulumi/pulumi";
import type { ElasticSite } from "../elastic";
import type * as contract from "../infrastructure";
import { API_PORT, type Balancer, createBalancer } from "./balancer";
import { AwsCloudController } from "./cloud-controller";
import { EBS_DRIVER, EbsCsi } from "./ebs-csi";
import { createElasticSite } from "./elastic";
import { Firewall, type Traffic } from "./firewall";
import type { Ground } from "./ground";
import { createInstance } from "./instance";
import { type ClusterNames, clusterNames } from "./names";
import { controlPlanePolicy, workerPolicy } from "./policies";
import { MachineRole } from "./role";
import { nodeCidrOf } from "./schema";
import type { Scope, Tags } from "./scope";

const API: Traffic = { protocol: "tcp", ports: [API_PORT, API_PORT], purpose: "Kubernetes API" };

/** The storage driver's controller is an ordinary pod, and under Cilium that is three hops away. */
const METADATA_HOPS: Record<contract.Role, number> = { "control-plane": 3, worker: 1 };

/** What the machines of one cluster share. */
export interface Premises {
    plan: contract.ClusterPlan;
    ground: Ground;
    scope: Scope;
    names: pulumi.Output<ClusterNames>;
    /** Marks a resource as the cluster's. */
    ownerTags: pulumi.Output<Tags>;
    firewalls: Record<contract.Role | "any-node" | "api", Firewall>;
    roles: Record<contract.Role, MachineRole>;
}

export function createSite(
    ground: Ground,
    plan: contract.ClusterPlan,
    id: pulumi.Output<string>,
    opts: contract.ChildOptions,
): contract.ClusterSite {
    const scope = ground.scopeFor(plan.name, opts);
    const { spec } = scope;
    const names = id.apply((known) => clusterNames(plan.name, known));
    const ownerTags = names.apply(({ ownerTag }): Tags => ({ [ownerTag]: "owned" }));
    const firewalls = createFirewalls(scope, ground, plan, ownerTags);
    const roles = {
        "control-plane": new MachineRole(
            scope,
            names,
            "control-plane",
            controlPlanePolicy,
            spec.policyArns.controlPlane,
        ),
        worker: new MachineRole(scope, names, "worker", workerPolicy, spec.policyArns.workers),
    };
    const premises: Premises = { plan, ground, scope, names, ownerTags, firewalls, roles };

    // Nodes use a balancer of their own, so that their traffic stays in the VPC and needs no allowed range.
    const internal = createBalancer(scope, ground.network, "internal", names.shortPrefix, firewalls.api);
    const outer = spec.public
        ? createBalancer(scope, ground.network, "public", names.shortPrefix, firewalls.api)
        : internal;
    const inCluster = { clusterName: names.cluster, region: spec.region, endpoints: spec.endpoints };

    return {
        endpoint: { host: outer.host, internalHost: internal.host, port: API_PORT },
        hasCloudController: true,
        teardown: { volumeDriver: EBS_DRIVER, deleteVolumes: spec.deleteVolumes },
        createMachine: (name, request, child) =>
            createNode(premises, [...new Set([internal, outer])], ground.scopeFor(name, child), request),
        createElasticSite: (): ElasticSite => createElasticSite(premises),
        createNodeAddons: (addon) => {
            const args = { ...inCluster, kubernetesVersion: plan.kubernetesVersion, ...spec.cloudController };
            return [new AwsCloudController(plan.name, args, addon).daemonSet];
        },
        createAddons: (addon) =>
            spec.ebsCsi ? [new EbsCsi(plan.name, { ...inCluster, ...spec.ebsCsi }, addon).release] : [],
    };
}

function createFirewalls(
    scope: Scope,
    ground: Ground,
    plan: contract.ClusterPlan,
    ownerTags: pulumi.Output<Tags>,
): Premises["firewalls"] {
    const firewall = (label: string, tags?: pulumi.Output<Tags>): Firewall =>
        new Firewall(scope, ground.network, label, tags);
    const firewalls = {
        // The cloud controller adds its rules to the one group of an instance that has this tag.
        "any-node": firewall("node", ownerTags).letOut(),
        "control-plane": firewall("control-plane"),
        worker: firewall("worker"),
        api: firewall("api").letOut(nodeCidrOf(scope.spec)),
    };
    for (const rule of plan.traffic) firewalls[rule.to].admit(firewalls[rule.from], rule);
    for (const source of [firewalls["any-node"], ...scope.spec.allowedCidrs]) firewalls.api.admit(source, API);
    firewalls["control-plane"].admit(firewalls.api, API);
    ground.admitSsh(firewalls["any-node"]);
    return firewalls;
}

function createNode(
    { ground, firewalls, roles, ownerTags }: Premises,
    balancers: Balancer[],
    scope: Scope,
    request: contract.NodeRequest,
): contract.ProvisionedMachine {
    const { role, slot } = request;
    const subnets = ground.network.privateSubnetIds;
    const instance = createInstance(scope, ground.images, request, {
        subnetId: pulumi.all([subnets, slot]).apply(([ids, index]) => ids[index % ids.length] as string),
        vpcSecurityGroupIds: [firewalls["any-node"].id, firewalls[role].id],
        iamInstanceProfile: roles[role].profile,
        diskGib: scope.spec.diskGib,
        metadataHops: METADATA_HOPS[role],
        tags: ownerTags,
    });
    const balanced =
        role === "control-plane" ? balancers.flatMap((balancer) => balancer.attach(scope, instance.id)) : [];
    return {
        ...ground.provisioned(instance, [...Object.values(firewalls).flatMap(({ rules }) => rules), ...balanced]),
        providerId: pulumi.interpolate`aws:///${instance.availabilityZone}/${instance.id}`,
        // The cloud controller gives it this host name, and so its serving certificate has it.
        nodeName: instance.privateDns,
    };
}
