import { Listener } from "@pulumi/aws/lb/listener";
import { LoadBalancer } from "@pulumi/aws/lb/loadBalancer";
import { TargetGroup } from "@pulumi/aws/lb/targetGroup";
import { TargetGroupAttachment } from "@pulumi/aws/lb/targetGroupAttachment";
import * as pulumi from "@pulumi/pulumi";
import type { Firewall } from "./firewall";
import type { Network } from "./network";
import { after, type Scope, tagsOf } from "./scope";

export const API_PORT = 6443;

export interface Balancer {
    host: pulumi.Output<string>;
    /** Puts a control plane behind it, and returns what is done when that can be reached. */
    attach(scope: Scope, instanceId: pulumi.Output<string>): pulumi.Resource[];
}

/** A network load balancer for the API. */
export function createBalancer(
    scope: Scope,
    network: Network,
    side: "internal" | "public",
    prefix: pulumi.Output<string>,
    firewall: Firewall,
): Balancer {
    const label = `${scope.name}-api-${side}`;
    const common = { name: pulumi.interpolate`${prefix}-${side.slice(0, 3)}`, tags: tagsOf(scope, label) };
    const balancer = new LoadBalancer(
        label,
        {
            ...common,
            loadBalancerType: "network",
            internal: side === "internal",
            subnets: side === "internal" ? network.privateSubnetIds : network.publicSubnetIds,
            securityGroups: [firewall.id],
            // A zone may have no control plane.
            enableCrossZoneLoadBalancing: true,
        },
        after(scope, ...(side === "public" ? network.routes : [])),
    );
    const targets = new TargetGroup(
        label,
        {
            ...common,
            vpcId: network.vpcId,
            protocol: "TCP",
            port: API_PORT,
            // Otherwise a control plane whose connection is sent back to itself gets no answer.
            preserveClientIp: "false",
            deregistrationDelay: 30,
            healthCheck: {
                protocol: "HTTPS",
                path: "/readyz",
                interval: 5,
                timeout: 4,
                healthyThreshold: 2,
                unhealthyThreshold: 2,
            },
        },
        scope.opts,
    );
    const listener = new Listener(
        label,
        {
            loadBalancerArn: balancer.arn,
            protocol: "TCP",
            port: API_PORT,
            defaultActions: [{ type: "forward", targetGroupArn: targets.arn }],
            tags: common.tags,
        },
        scope.opts,
    );
    return {
        host: balancer.dnsName.apply((name) => name.toLowerCase()),
        attach: ({ name, opts }, targetId) => [
            listener,
            new TargetGroupAttachment(
                `${name}-${side}`,
                { targetGroupArn: targets.arn, targetId, port: API_PORT },
                opts,
            ),
        ],
    };
}
