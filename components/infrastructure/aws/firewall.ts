import { SecurityGroup } from "@pulumi/aws/ec2/securityGroup";
import { SecurityGroupEgressRule } from "@pulumi/aws/vpc/securityGroupEgressRule";
import { SecurityGroupIngressRule } from "@pulumi/aws/vpc/securityGroupIngressRule";
import * as pulumi from "@pulumi/pulumi";
import type { TrafficRule } from "../infrastructure";
import { ANYWHERE, type Network } from "./network";
import { type Scope, type Tags, tagsOf } from "./scope";

export type Traffic = Pick<TrafficRule, "protocol" | "ports" | "purpose">;

export const SSH: Traffic = { protocol: "tcp", ports: [22, 22], purpose: "SSH" };

/** A security group. Each rule is a resource named by its content, so rules that controllers add are left alone. */
export class Firewall {
    readonly id: pulumi.Output<string>;
    readonly #rules = new Map<string, pulumi.Resource>();

    constructor(
        private readonly scope: Scope,
        { vpcId }: Network,
        readonly label: string,
        extraTags: pulumi.Input<Tags> = {},
    ) {
        const name = `${scope.name}-${label}`;
        const tags = pulumi.output(extraTags).apply((extra) => ({ ...tagsOf(scope, name), ...extra }));
        this.id = new SecurityGroup(name, { namePrefix: `k8s-${name}-`, vpcId, tags }, scope.opts).id;
    }

    get rules(): pulumi.Resource[] {
        return [...this.#rules.values()];
    }

    /** Lets `traffic` in from a range, or from the members of a group. */
    admit(source: string | Firewall, { protocol, ports, purpose }: Traffic): void {
        const [fromPort, toPort] = ports ?? (protocol === "icmp" ? [-1, -1] : [0, 65535]);
        const from = typeof source === "string" ? { cidrIpv4: source } : { referencedSecurityGroupId: source.id };
        const what = ports ? `${protocol}-${[...new Set(ports)].join("-")}` : protocol;
        const args = {
            securityGroupId: this.id,
            ipProtocol: protocol,
            fromPort,
            toPort,
            description: purpose,
            ...from,
        };
        this.#add(
            `${what}-from-${typeof source === "string" ? source : source.label}`,
            (name, tags) => new SecurityGroupIngressRule(name, { ...args, tags }, this.scope.opts),
        );
    }

    /** Lets everything out to a range. */
    letOut(cidrIpv4 = ANYWHERE): this {
        const args = { securityGroupId: this.id, ipProtocol: "-1", cidrIpv4 };
        this.#add(
            `to-${cidrIpv4}`,
            (name, tags) => new SecurityGroupEgressRule(name, { ...args, tags }, this.scope.opts),
        );
        return this;
    }

    #add(content: string, create: (name: string, tags: Tags) => pulumi.Resource): void {
        const name = `${this.scope.name}-${this.label}-${content}`;
        if (!this.#rules.has(name)) this.#rules.set(name, create(name, tagsOf(this.scope, name)));
    }
}
