import { SecGroup } from "@pulumi/openstack/networking/secGroup";
import { SecGroupRule } from "@pulumi/openstack/networking/secGroupRule";
import type * as pulumi from "@pulumi/pulumi";
import type { ChildOptions, TrafficRule } from "../infrastructure";
import type { Ground } from "./ground";

export interface Traffic extends Pick<TrafficRule, "ports"> {
    /** A name, or an IP protocol's number. */
    protocol: string;
}

export const SSH: Traffic = { protocol: "tcp", ports: [22, 22] };

/** A security group. It lets everything out, and in only what `allow` names. */
export class Firewall {
    readonly group: SecGroup;
    readonly id: pulumi.Output<string>;
    readonly #rules = new Map<string, pulumi.Resource>();

    constructor(
        private readonly name: string,
        private readonly ground: Ground,
        private readonly opts: ChildOptions,
    ) {
        const args = { name: ground.survey.claim("security_group", name), description: "Managed by Pulumi" };
        this.group = new SecGroup(name, args, ground.options(opts));
        this.id = this.group.id;
    }

    get rules(): pulumi.Resource[] {
        return [...this.#rules.values()];
    }

    /** One rule for each range or group, named by its content: reordering or repeating sources changes nothing. */
    allow({ protocol, ports }: Traffic, ...sources: (string | Firewall)[]): pulumi.Resource[] {
        return sources.map((source) => {
            const isRange = typeof source === "string";
            const name = [this.name, protocol, ...new Set(ports), "from", isRange ? source : source.name].join("-");
            const args = {
                securityGroupId: this.id,
                direction: "ingress",
                ethertype: "IPv4",
                protocol,
                portRangeMin: ports?.[0],
                portRangeMax: ports?.[1],
                ...(isRange ? { remoteIpPrefix: source } : { remoteGroupId: source.id }),
            };
            const rule =
                this.#rules.get(name) ??
                new SecGroupRule(
                    name,
                    { ...args, description: this.ground.survey.claim("security_group_rule", name) },
                    // Neutron refuses two equal rules.
                    { ...this.ground.options(this.opts), deleteBeforeReplace: true },
                );
            this.#rules.set(name, rule);
            return rule;
        });
    }
}
