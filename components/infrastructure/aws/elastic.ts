import { Group } from "@pulumi/aws/autoscaling/group";
import { LaunchTemplate } from "@pulumi/aws/ec2/launchTemplate";
import { Parameter } from "@pulumi/aws/ssm/parameter";
import * as pulumi from "@pulumi/pulumi";
import { ClusterAutoscaler } from "../../addons/autoscaler/autoscaler";
import { ON_CONTROL_PLANES } from "../../addons/placement";
import { DynamicResource } from "../../engine/dynamic-resource";
import type { ElasticGroupRequest, ElasticSite } from "../elastic";
import { isAmiId } from "./catalogue";
import { groupTags } from "./group-tags";
import type { Image } from "./images";
import { checkUserData, metadataOptions } from "./instance";
import { nodeProgram } from "./node-program";
import { elasticWorkerPolicy, scalingPolicy } from "./policies";
import { createKeeper } from "./pool-keeper";
import type { PinnedImageInputs } from "./providers/image";
import { MachineRole } from "./role";
import { after, type Scope, tagsOf } from "./scope";
import type { Premises } from "./site";

/** Auto Scaling groups, whose machines read the join token that control planes keep in Parameter Store. */
export function createElasticSite(premises: Premises): ElasticSite {
    const { scope, names, plan, ground, roles } = premises;
    const { region, endpoints, policyArns } = scope.spec;
    const role = new MachineRole(scope, names, "elastic", elasticWorkerPolicy, policyArns.workers);
    const label = `${scope.name}-join-token`;
    const token = new Parameter(
        label,
        { name: names.tokenParameter, type: "SecureString", value: "none yet", tags: tagsOf(scope, label) },
        {
            ...after(scope, roles["control-plane"].grant("scaling", scalingPolicy)),
            ignoreChanges: ["value"],
            additionalSecretOutputs: ["value"],
        },
    );
    const settings = pulumi.output({ region, endpoints, parameter: token.name });

    return {
        identify: settings.apply((known) => nodeProgram("identify", known)),
        publishToken: settings.apply((known) => nodeProgram("publish-token", known)),
        createGroup: (name, request, opts) => createGroup(premises, role, ground.scopeFor(name, opts), request),
        createAutoscaler(tuning, opts) {
            const aws = { region, endpoints, clusterName: names.cluster };
            const placement = { ...ON_CONTROL_PLANES, hostNetwork: true };
            const args = { ...tuning, ...placement, aws, kubernetesVersion: plan.kubernetesVersion };
            return [new ClusterAutoscaler(`${plan.name}-autoscaler`, args, opts).deployment];
        },
        createKeeper: (opts) => [createKeeper(`${plan.name}-keeper`, scope.spec, names.prefix, opts)],
    };
}

function createGroup(premises: Premises, role: MachineRole, scope: Scope, request: ElasticGroupRequest): Group {
    const { names, ground, ownerTags } = premises;
    const { pool, min, max, labels, taints } = request;
    const name = pulumi.interpolate`${names.prefix}-${pool}`;
    const template = createTemplate(premises, role, scope, request, name);
    const ownTags = pulumi
        .all([tagsOf(scope, scope.name), ownerTags])
        .apply(([given, owner]) => ({ ...given, ...owner }));
    const description = { pool, labels, taints, diskGib: scope.spec.diskGib, cluster: names.cluster, ownTags };

    // It names no desired capacity, which is the autoscaler's.
    return new Group(
        scope.name,
        {
            name,
            minSize: min,
            maxSize: max,
            vpcZoneIdentifiers: ground.network.privateSubnetIds,
            launchTemplate: { id: template.id, version: template.latestVersion.apply(String) },
            // AWS would end machines without draining them: to even out zones, or when the maximum is lowered.
            suspendedProcesses: ["AZRebalance"],
            protectFromScaleIn: true,
            // Its nodes have been drained by then, and the plugin cannot lift the protection of one that is starting.
            forceDelete: true,
            // The plugin would wait for the size that the state holds, which the autoscaler has long changed.
            waitForCapacityTimeout: "0",
            tags: pulumi.output(description).apply(groupTags),
        },
        { ...scope.opts, ignoreChanges: ["desiredCapacity"] },
    );
}

function createTemplate(
    { plan, ground, firewalls }: Premises,
    role: MachineRole,
    scope: Scope,
    { size = scope.spec.size, image = scope.spec.image, spot, userData }: ElasticGroupRequest,
    name: pulumi.Output<string>,
): LaunchTemplate {
    const { id: imageId, rootDevice } = new DynamicResource<PinnedImageInputs, { image: Image }>(
        "AwsImage",
        scope.name,
        {
            wanted: pulumi
                .all([image, size])
                .apply(([given, type]) =>
                    isAmiId(given) ? given : `${given} on ${type} for ${plan.kubernetesVersion}`,
                ),
            found: ground.images.find(image, size),
        },
        { parent: scope.opts.parent },
        ["image"],
    ).output("image");
    const tags = tagsOf(scope, scope.name);
    return new LaunchTemplate(
        scope.name,
        {
            name,
            imageId,
            instanceType: size,
            instanceMarketOptions: spot ? { marketType: "spot" } : undefined,
            userData: userData.apply((base64) => {
                checkUserData(scope.name, Buffer.byteLength(base64, "base64"));
                return base64;
            }),
            vpcSecurityGroupIds: [firewalls["any-node"].id, firewalls.worker.id],
            iamInstanceProfile: { name: role.profile },
            metadataOptions: metadataOptions(1),
            blockDeviceMappings: [
                {
                    deviceName: rootDevice,
                    ebs: {
                        volumeType: "gp3",
                        volumeSize: scope.spec.diskGib,
                        encrypted: "true",
                        deleteOnTermination: "true",
                    },
                },
            ],
            tagSpecifications: [{ resourceType: "volume", tags }],
            tags,
        },
        scope.opts,
    );
}
