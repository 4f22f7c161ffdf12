import { Eip } from "@pulumi/aws/ec2/eip";
import type { Instance } from "@pulumi/aws/ec2/instance";
import type * as pulumi from "@pulumi/pulumi";
import { DynamicResource } from "../../engine/dynamic-resource";
import { Machine } from "../../machine/machine";
import type { ChildOptions, InfrastructureTraits, MachineRequest, ProvisionedMachine } from "../infrastructure";
import { Firewall, SSH } from "./firewall";
import { Images } from "./images";
import { createInstance, MAX_USER_DATA_BYTES } from "./instance";
import { createNetwork, type Network } from "./network";
import type { LayoutInputs } from "./providers/layout";
import { type AwsSpec, nodeCidrOf, zonesOf } from "./schema";
import { after, type Scope, tagsOf } from "./scope";

/** The smallest disk that every image of the catalogue fits. */
const BASTION_DISK_GIB = 10;

export function traitsOf(spec: AwsSpec): InfrastructureTraits {
    return {
        nodeCidrs: { [spec.vpc ? "vpc.cidr" : "nodeCidr"]: nodeCidrOf(spec) },
        defaultCni: "cilium",
        hasElasticGroups: true,
        maxUserDataBytes: MAX_USER_DATA_BYTES,
    };
}

/** What all machines of an infrastructure share: the network, and the way in. */
export class Ground {
    readonly scope: Scope;
    readonly network: Network;
    readonly images: Images;
    readonly bastion?: { machine: Machine; firewall: Firewall };
    #firewall?: Firewall;

    constructor(outer: Scope) {
        this.scope = { ...outer, opts: after(outer, createLayout(outer)) };
        this.network = createNetwork(this.scope);
        this.images = new Images(outer.opts.provider);
        if (outer.spec.public) this.bastion = this.#createBastion();
    }

    /** The scope of something that was asked for with these options. */
    scopeFor(name: string, { parent, dependsOn = [] }: ChildOptions): Scope {
        return { ...this.scope, name, opts: { ...after(this.scope, ...dependsOn), parent } };
    }

    /** Opens SSH to the bastion or, where there is none, to the allowed ranges. */
    admitSsh(firewall: Firewall): void {
        for (const source of this.bastion ? [this.bastion.firewall] : this.scope.spec.allowedCidrs) {
            firewall.admit(source, SSH);
        }
    }

    /** An instance in a private subnet. */
    provisioned({ id, privateIp }: Instance, needs: pulumi.Resource[]): ProvisionedMachine {
        const bastion = this.bastion?.machine;
        return {
            id,
            address: privateIp,
            ssh: { host: privateIp, port: 22, bastion: bastion?.ssh },
            reachableAfter: [...needs, ...this.network.routes, ...(bastion ? [bastion.setup] : [])],
        };
    }

    /** A machine that belongs to no cluster. It takes nothing but SSH. */
    createMachine(name: string, request: MachineRequest, opts: ChildOptions): ProvisionedMachine {
        const firewall = (this.#firewall ??= new Firewall(this.scope, this.network, "machines").letOut());
        this.admitSsh(firewall);
        const instance = createInstance(this.scopeFor(name, opts), this.images, request, {
            subnetId: this.network.privateSubnetIds[0],
            vpcSecurityGroupIds: [firewall.id],
            diskGib: this.scope.spec.diskGib,
            metadataHops: 1,
        });
        return this.provisioned(instance, firewall.rules);
    }

    #createBastion(): { machine: Machine; firewall: Firewall } {
        const { name, spec, opts } = this.scope;
        const firewall = new Firewall(this.scope, this.network, "bastion").letOut();
        for (const range of spec.allowedCidrs) firewall.admit(range, SSH);

        const createMachine = (machine: string, request: MachineRequest, child: ChildOptions): ProvisionedMachine => {
            const scope = this.scopeFor(machine, child);
            const { id, privateIp } = createInstance(scope, this.images, request, {
                subnetId: this.network.publicSubnetIds[0],
                vpcSecurityGroupIds: [firewall.id],
                diskGib: BASTION_DISK_GIB,
                metadataHops: 1,
            });
            // An address can be bound only while its VPC has a gateway.
            const routed = after(scope, ...this.network.routes);
            const address = new Eip(machine, { domain: "vpc", instance: id, tags: tagsOf(scope, machine) }, routed);
            return {
                id,
                address: privateIp,
                ssh: { host: address.publicIp, port: 22 },
                reachableAfter: firewall.rules,
            };
        };
        const args = {
            ...spec.bastion,
            hostname: "bastion",
            infrastructure: { problems: [], traits: traitsOf(spec), createMachine },
        };
        return { machine: new Machine(`${name}-bastion`, args, { parent: opts.parent }), firewall };
    }
}

function createLayout({ name, spec, opts: { parent, dependsOn } }: Scope): pulumi.Resource {
    const { region, vpc } = spec;
    const places = vpc ? [...vpc.privateSubnetIds, ...vpc.publicSubnetIds] : zonesOf(spec);
    const inputs = { region, nodeCidr: nodeCidrOf(spec), public: spec.public, vpc: vpc?.id ?? "a new VPC", places };
    return new DynamicResource<LayoutInputs>("AwsLayout", name, inputs, { parent, dependsOn });
}
