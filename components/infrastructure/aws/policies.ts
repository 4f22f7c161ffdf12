import { AUTOSCALER_TAG_PREFIX } from "../../addons/autoscaler/backend";
import { type ClusterNames, partitionOf } from "./names";

export interface Statement {
    Effect: "Allow" | "Deny";
    Action: string[];
    Resource: string | string[];
    Condition?: object;
}

const actions = (service: string, names: string): string[] =>
    names
        .trim()
        .split(/\s+/)
        .map((name) => `${service}:${name}`);

function allow(Action: string[], equals?: Record<string, string | string[]>, Resource = "*"): Statement {
    return { Effect: "Allow", Action, Resource, ...(equals && { Condition: { StringEquals: equals } }) };
}

/** What the controllers on control planes may do: read, make what they tag as the cluster's, and change just that. */
export function controlPlanePolicy(names: ClusterNames, region: string): Statement[] {
    const ec2 = (type: string): string => `arn:${partitionOf(region).partition}:ec2:*:*:${type}/*`;
    const isOurs = { [`aws:ResourceTag/${names.ownerTag}`]: "owned" };
    const becomesOurs = { [`aws:RequestTag/${names.ownerTag}`]: "owned" };
    const balancing = (list: string): string[] => actions("elasticloadbalancing", list);

    const cloudController = [
        allow([
            ...actions("ec2", `DescribeInstances DescribeInstanceTopology DescribeAvailabilityZones DescribeRegions`),
            ...actions("ec2", `DescribeRouteTables DescribeSecurityGroups DescribeSubnets DescribeVpcs`),
            ...balancing(`DescribeLoadBalancers DescribeLoadBalancerAttributes DescribeLoadBalancerPolicies
                DescribeListeners DescribeTargetGroups DescribeTargetGroupAttributes DescribeTargetHealth`),
        ]),
        allow(["ec2:CreateSecurityGroup"], undefined, ec2("vpc")),
        allow(["ec2:CreateSecurityGroup"], becomesOurs, ec2("security-group")),
        allow(["ec2:CreateTags"], {
            "ec2:CreateAction": ["CreateSecurityGroup", "CreateVolume", "CreateSnapshot", "CopyVolumes"],
        }),
        allow(balancing("CreateLoadBalancer CreateTargetGroup"), becomesOurs),
        allow(balancing("AddTags"), {
            "elasticloadbalancing:CreateAction": ["CreateLoadBalancer", "CreateTargetGroup", "CreateListener"],
        }),
        allow(
            [
                ...actions("ec2", `AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress DeleteSecurityGroup`),
                ...actions("ec2", `CreateTags DeleteTags`),
                ...balancing(`AddTags ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets ConfigureHealthCheck
                    CreateListener CreateLoadBalancerListeners CreateLoadBalancerPolicy DeleteListener DeleteLoadBalancer
                    DeleteLoadBalancerListeners DeleteTargetGroup DeregisterInstancesFromLoadBalancer DeregisterTargets
                    DetachLoadBalancerFromSubnets ModifyListener ModifyLoadBalancerAttributes ModifyTargetGroup
                    ModifyTargetGroupAttributes RegisterInstancesWithLoadBalancer RegisterTargets SetSecurityGroups
                    SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener`),
            ],
            isOurs,
        ),
        allow(["iam:CreateServiceLinkedRole"], { "iam:AWSServiceName": "elasticloadbalancing.amazonaws.com" }),
    ];
    const storage = [
        allow(actions("ec2", "DescribeVolumes DescribeVolumeStatus DescribeVolumesModifications DescribeSnapshots")),
        allow(actions("ec2", "DescribeInstanceTypes DescribeTags")),
        allow(actions("ec2", "CreateVolume CreateSnapshot CopyVolumes"), becomesOurs),
        allow(["ec2:CreateVolume"], isOurs, ec2("snapshot")),
        allow(actions("ec2", "CreateSnapshot CopyVolumes"), isOurs, ec2("volume")),
        allow(actions("ec2", "AttachVolume DetachVolume ModifyVolume DeleteVolume DeleteSnapshot"), isOurs),
    ];
    return [...cloudController, ...storage];
}

/** What control planes may do besides, once there is an elastic pool. */
export function scalingPolicy(names: ClusterNames, region: string): Statement[] {
    return [
        allow([
            ...actions(
                "autoscaling",
                "DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeScalingActivities",
            ),
            ...actions("ec2", "DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions"),
        ]),
        allow(actions("autoscaling", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup"), {
            [`aws:ResourceTag/${AUTOSCALER_TAG_PREFIX}/${names.cluster}`]: "owned",
        }),
        allow(["ssm:PutParameter"], undefined, parameterArn(names.tokenParameter, region)),
    ];
}

/** A worker needs nothing. The denial holds even if the user attaches a policy that reads every parameter. */
export function workerPolicy(names: ClusterNames, region: string): Statement[] {
    // A recursive read of a folder is judged by that folder alone.
    const paths = names.tokenParameter.split("/").map((_, last, parts) => parts.slice(0, last + 1).join("/") || "/");
    return [
        { Effect: "Deny", Action: ["ssm:GetParameter*"], Resource: paths.map((path) => parameterArn(path, region)) },
    ];
}

export function elasticWorkerPolicy(names: ClusterNames, region: string): Statement[] {
    return [allow(["ssm:GetParameter"], undefined, parameterArn(names.tokenParameter, region))];
}

function parameterArn(path: string, region: string): string {
    return `arn:${partitionOf(region).partition}:ssm:${region}:*:parameter${path}`;
}
