import { Network } from "@pulumi/openstack/networking/network";
import { Router } from "@pulumi/openstack/networking/router";
import { RouterInterface } from "@pulumi/openstack/networking/routerInterface";
import { Subnet } from "@pulumi/openstack/networking/subnet";
import { FloatingIp } from "@pulumi/openstack/networking/floatingIp";
import * as pulumi from "@pulumi/pulumi";
import { DynamicResource } from "../../engine/dynamic-resource";
import type { ChildOptions } from "../infrastructure";
import type { PinsInputs } from "./providers/pins";
import type { OpenStackSpec } from "./schema";
import { Survey } from "./survey/survey";

/** What all machines of one infrastructure stand on: the project, and a routed subnet in it. */
export class Ground {
    readonly survey: Survey;
    readonly networkId: pulumi.Output<string>;
    readonly subnetId: pulumi.Output<string>;
    readonly mtu: pulumi.Output<number>;
    readonly #provider: pulumi.ProviderResource | undefined;
    /** Once it is done, the subnet has its route out, without which a floating IP is refused. */
    #last: pulumi.Resource;

    constructor(
        name: string,
        readonly spec: OpenStackSpec,
        parent: pulumi.Resource,
    ) {
        const survey = (this.survey = new Survey(`OpenStackInfrastructure "${name}"`, spec, parent));
        const { existing, nodeCidr, dnsServers } = spec;
        const found = (key: "external" | "network" | "subnet" | "router"): pulumi.Output<string> =>
            survey.facts.apply((facts) => facts[key]?.id ?? "none");
        const settings = {
            "The OpenStack project": survey.facts.projectId,
            "The region": survey.facts.apply((facts) => facts.cloud.regionName ?? "none"),
            nodeCidr,
            externalNetwork: found("external"),
            "existing.network": found("network"),
            "existing.subnet": found("subnet"),
            "existing.router": found("router"),
        };
        this.#provider = parent.getProvider("openstack:index:Provider");
        this.#last = new DynamicResource<PinsInputs>(
            "OpenstackPins",
            name,
            { settings, surveyed: survey.passed },
            { parent },
        );
        const opts = this.options({ parent });

        const isNew = !existing.network && !existing.subnet;
        const network = isNew
            ? new Network(name, { name: survey.claim("network", name), adminStateUp: true }, opts)
            : undefined;
        this.networkId = network?.id ?? found("network");
        this.mtu = network?.mtu ?? survey.facts.apply((facts) => facts.network?.mtu ?? 0);
        if (existing.subnet) {
            this.subnetId = found("subnet");
            return;
        }

        const subnet = { networkId: this.networkId, cidr: nodeCidr, ipVersion: 4, dnsNameservers: dnsServers };
        this.subnetId = new Subnet(name, { name: survey.claim("subnet", name), ...subnet }, opts).id;
        const gateway = { externalNetworkId: found("external"), adminStateUp: true };
        const routerId = existing.router
            ? found("router")
            : new Router(name, { name: survey.claim("router", name), ...gateway }, opts).id;
        this.#last = new RouterInterface(name, { routerId, subnetId: this.subnetId }, opts);
    }

    /** For every OpenStack resource. Machines are not the infrastructure's children, so they inherit no provider. */
    options({ parent, dependsOn = [] }: ChildOptions): pulumi.CustomResourceOptions {
        return { parent, provider: this.#provider, dependsOn: [...dependsOn, this.#last] };
    }

    createFloatingIp(name: string, portId: pulumi.Input<string>, opts: ChildOptions): FloatingIp {
        const pool = this.survey.facts.apply((facts) => facts.external?.name ?? "");
        const description = this.survey.claim("floatingip", name);
        // The network may be renamed, which must not cost the address.
        return new FloatingIp(name, { pool, portId, description }, { ...this.options(opts), ignoreChanges: ["pool"] });
    }
}
