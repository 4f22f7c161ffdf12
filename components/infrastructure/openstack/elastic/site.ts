import { readFileSync } from "node:fs";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { type DeepInput, DynamicResource } from "../../../engine/dynamic-resource";
import { packageFile } from "../../../package-file";
import { InvalidArgumentsError } from "../../../schema/problems";
import type { ElasticGroupRequest, ElasticSite } from "../../elastic";
import type { AddonOptions, ChildOptions, ClusterPlan } from "../../infrastructure";
import { NAMESPACE } from "../addons/addon";
import type { ClusterCredentials } from "../addons/plan";
import type { Firewall } from "../firewall";
import type { Ground } from "../ground";
import type { PoolInputs } from "../providers/pool";
import type { SweeperInputs } from "../providers/sweeper";
import { type PoolSettings, SETTINGS_KEY, SETTINGS_LABEL } from "../scaler/settings";
import { NovaAutoscaler } from "./autoscaler";

/** What a cluster's site gives its elastic pools. */
export interface Premises {
    plan: ClusterPlan;
    ground: Ground;
    owner: { name: string; id: pulumi.Output<string> };
    /** Those of a worker. */
    firewalls: Firewall[];
    credentials(): ClusterCredentials;
    /** The IDs of as many as a pool of this size needs. */
    serverGroupsOf(pool: string, size: number): pulumi.Output<string>[];
}

/** Every cluster has one, since its control planes must depend on it before it is known whether it gets such a pool. */
export function createSweeper({ plan, ground, owner, firewalls }: Premises, parent: pulumi.Resource): pulumi.Resource {
    const inputs = { selection: ground.survey.selection, owner };
    // They, and the subnet that they follow, cannot be deleted while a port uses them.
    const dependsOn = firewalls.map(({ group }) => group);
    return new DynamicResource<SweeperInputs>("OpenstackSweeper", plan.name, inputs, { parent, dependsOn });
}

/** Servers that the scaler makes and deletes. Pulumi only tells it of the pools, and clears away after them. */
export function createElasticSite(premises: Premises): ElasticSite {
    const { name: cluster } = premises.plan;
    let inCluster: AddonOptions | undefined;
    return {
        identify: readFileSync(packageFile("components/infrastructure/openstack/elastic/identify.sh"), "utf8"),
        createAutoscaler(tuning, opts) {
            inCluster = opts;
            return [new NovaAutoscaler(`${cluster}-autoscaler`, premises, tuning, opts).deployment];
        },
        createGroup(name, request, opts) {
            if (inCluster) return createGroup(premises, name, request, opts, inCluster);
            const message =
                "cannot be false on OpenStack while a pool has autoscale: no other autoscaler can reach Nova";
            throw new InvalidArgumentsError(`Cluster "${cluster}"`, [{ path: ["autoscaler"], message }]);
        },
    };
}

function createGroup(
    { ground, owner, firewalls, serverGroupsOf }: Premises,
    name: string,
    request: ElasticGroupRequest,
    opts: ChildOptions,
    { providers: [provider], deletedWith }: AddonOptions,
): pulumi.Resource {
    const { survey, spec, networkId, subnetId } = ground;
    const { pool, min, max, size = "", image = spec.image ?? "", userData, labels, taints } = request;
    const { lack } = survey.addPool({ cluster: owner.name, name: pool, path: ["pools", pool], size, image, min, max });
    const servers = new DynamicResource<PoolInputs>(
        "OpenstackPool",
        name,
        { selection: survey.selection, owner, pool, minSize: min, maxSize: max, size, image, lack },
        { ...opts, deletedWith },
    );

    const { availabilityZones: zones, rootVolume, configDrive, cloudController, storage } = spec;
    const settings: DeepInput<PoolSettings> = {
        ...{ name: pool, min, max, size, image, userData, taints, labels },
        labellers: { cloudController: cloudController.enabled, storage: storage.enabled },
        ...{ networkId, subnetId, zones, rootVolume, configDrive },
        securityGroupIds: firewalls.map(({ id }) => id),
        serverGroupIds: serverGroupsOf(pool, max),
    };
    return new k8s.core.v1.ConfigMap(
        name,
        {
            metadata: { name: `nova-pool-${pool}`, namespace: NAMESPACE, labels: { [SETTINGS_LABEL]: pool } },
            data: { [SETTINGS_KEY]: pulumi.jsonStringify(settings) },
        },
        { parent: servers, provider, deletedWith, dependsOn: [servers] },
    );
}
