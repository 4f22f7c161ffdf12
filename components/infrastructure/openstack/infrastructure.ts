import type * as pulumi from "@pulumi/pulumi";
import { Machine } from "../../machine/machine";
import { InvalidArgumentsError, type Problem } from "../../schema/problems";
import { InfrastructureComponent } from "../component";
import type * as contract from "../infrastructure";
import { Firewall, SSH } from "./firewall";
import { Ground } from "./ground";
import { type OpenStackInfrastructureArgs, openStackSchema } from "./schema";
import { createServer } from "./server";
import { type Bastion, createSite } from "./site";

/** Nova takes 65,535 bytes of base64. */
const MAX_USER_DATA_BYTES = 49_149;

/** Servers in an OpenStack project, on one subnet. It logs in as `clouds.yaml` or the `OS_*` variables say. */
export class OpenStackInfrastructure
    extends InfrastructureComponent<typeof openStackSchema>
    implements contract.Infrastructure
{
    #ground?: Ground;
    #machineFirewall?: Firewall;
    #bastion?: Bastion;

    constructor(name: string, args: OpenStackInfrastructureArgs, opts?: pulumi.ComponentResourceOptions) {
        super("OpenStackInfrastructure", name, openStackSchema, args, opts);
    }

    /** The machines' network. */
    get networkId(): pulumi.Output<string> {
        return this.#sharedGround().networkId;
    }

    /** The machines' subnet. */
    get subnetId(): pulumi.Output<string> {
        return this.#sharedGround().subnetId;
    }

    /** The machine through which SSH reaches the nodes, once a cluster has been placed here. */
    get bastion(): Machine | undefined {
        return this.#bastion?.machine;
    }

    get traits(): contract.InfrastructureTraits {
        return {
            nodeCidrs: { nodeCidr: this.spec.nodeCidr },
            defaultCni: "cilium",
            hasElasticGroups: true,
            maxUserDataBytes: MAX_USER_DATA_BYTES,
        };
    }

    checkCluster({ groups }: contract.ClusterPlan): Problem[] {
        return groups.flatMap((group) => [
            ...this.#machineProblems(group, group.path),
            ...(group.autoscale?.spot
                ? [
                      {
                          path: [...group.path, "autoscale", "spot"],
                          message: "is not possible on OpenStack, which has no spot market; remove it",
                      },
                  ]
                : []),
        ]);
    }

    createSite(
        plan: contract.ClusterPlan,
        id: pulumi.Output<string>,
        opts: contract.ChildOptions,
    ): contract.ClusterSite {
        return createSite(plan, id, this.#sharedGround(), (after) => this.#sharedBastion(plan, after), opts);
    }

    /** It takes SSH from `allowedCidrs`, at a floating IP if there is an `externalNetwork`. */
    createMachine(
        name: string,
        request: contract.MachineRequest,
        opts: contract.ChildOptions,
    ): contract.ProvisionedMachine {
        const problems = this.#machineProblems(request, []);
        if (problems.length > 0) throw new InvalidArgumentsError(`Machine "${name}"`, problems);
        const ground = this.#sharedGround();
        const firewall = this.#sharedMachineFirewall();
        const placement = { path: [request.hostname], firewalls: [firewall], zone: this.spec.availabilityZones[0] };
        const { id, portId, address } = createServer(name, { ...request, ...placement }, ground, opts);
        const host = this.spec.externalNetwork ? ground.createFloatingIp(name, portId, opts).address : address;
        return { id, address, ssh: { host, port: 22 }, reachableAfter: firewall.rules };
    }

    #machineProblems({ size, image }: Pick<contract.MachineRequest, "size" | "image">, path: string[]): Problem[] {
        return [
            ...(size ? [] : [{ path: [...path, "size"], message: "is required; `openstack flavor list` names them" }]),
            ...((image ?? this.spec.image)
                ? []
                : [{ path: [...path, "image"], message: "is required, unless the infrastructure has an image" }]),
        ];
    }

    #sharedGround(): Ground {
        return (this.#ground ??= new Ground(this.name, this.spec, this));
    }

    #sharedMachineFirewall(): Firewall {
        if (!this.#machineFirewall) {
            this.#machineFirewall = new Firewall(`${this.name}-machines`, this.#sharedGround(), { parent: this });
            this.#machineFirewall.allow(SSH, ...this.spec.allowedCidrs);
        }
        return this.#machineFirewall;
    }

    #sharedBastion({ groups }: contract.ClusterPlan, { dependsOn }: contract.ChildOptions): Bastion | undefined {
        const controlPlane = groups.find((group) => group.role === "control-plane");
        const { enabled, size = controlPlane?.size, image = this.spec.image, ...system } = this.spec.bastion;
        if (!enabled) return undefined;
        const args = {
            ...system,
            infrastructure: this,
            hostname: "bastion",
            size,
            image: image ?? controlPlane?.image,
        };
        return (this.#bastion ??= {
            machine: new Machine(`${this.name}-bastion`, args, { parent: this, dependsOn }),
            firewall: this.#sharedMachineFirewall(),
        });
    }
}
