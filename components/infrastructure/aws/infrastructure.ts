import { Provider } from "@pulumi/aws/provider";
import type * as pulumi from "@pulumi/pulumi";
import type { Machine } from "../../machine/machine";
import { InvalidArgumentsError, type Problem, under } from "../../schema/problems";
import { InfrastructureComponent } from "../component";
import type * as contract from "../infrastructure";
import { IMAGE_RULE, INSTANCE_TYPE, INSTANCE_TYPE_RULE, isImage } from "./catalogue";
import { Ground, traitsOf } from "./ground";
import { type AwsInfrastructureArgs, awsSchema } from "./schema";
import { createSite } from "./site";

/** Machines on EC2, in private subnets. It uses the AWS provider in its options, or else makes one for `region`. */
export class AwsInfrastructure extends InfrastructureComponent<typeof awsSchema> implements contract.Infrastructure {
    #ground?: Ground;

    constructor(name: string, args: AwsInfrastructureArgs, opts?: pulumi.ComponentResourceOptions) {
        super("AwsInfrastructure", name, awsSchema, args, opts);
    }

    /** The VPC, for resources of your own in it. */
    get vpcId(): pulumi.Output<string> {
        return this.#sharedGround().network.vpcId;
    }

    /** The subnets of the machines, one per zone. */
    get privateSubnetIds(): pulumi.Input<string>[] {
        return this.#sharedGround().network.privateSubnetIds;
    }

    /** Absent unless the infrastructure is `public`. */
    get bastion(): Machine | undefined {
        return this.#sharedGround().bastion?.machine;
    }

    get traits(): contract.InfrastructureTraits {
        return traitsOf(this.spec);
    }

    checkCluster(plan: contract.ClusterPlan): Problem[] {
        return plan.groups.flatMap((group) => under(group.path, machineProblems(group)));
    }

    createSite(
        plan: contract.ClusterPlan,
        id: pulumi.Output<string>,
        opts: contract.ChildOptions,
    ): contract.ClusterSite {
        return createSite(this.#sharedGround(opts.dependsOn), plan, id, opts);
    }

    createMachine(
        name: string,
        request: contract.MachineRequest,
        opts: contract.ChildOptions,
    ): contract.ProvisionedMachine {
        const problems = machineProblems(request);
        if (problems.length > 0) throw new InvalidArgumentsError(`Machine "${name}"`, problems);
        return this.#sharedGround().createMachine(name, request, opts);
    }

    /** If a cluster asks first, it waits for `dependsOn`, so that a refused cluster gets no bastion. */
    #sharedGround(dependsOn?: pulumi.Resource[]): Ground {
        if (this.#ground) return this.#ground;
        const { name, spec } = this;
        const provider =
            this.getProvider("aws:ec2/vpc:Vpc") ?? new Provider(name, { region: spec.region }, { parent: this });
        return (this.#ground = new Ground({ name, spec, opts: { parent: this, provider, dependsOn } }));
    }
}

function machineProblems({ size, image }: Pick<contract.GroupPlan, "size" | "image">): Problem[] {
    return [
        ...(typeof size === "string" && !INSTANCE_TYPE.test(size)
            ? [{ path: ["size"], message: INSTANCE_TYPE_RULE }]
            : []),
        ...(typeof image === "string" && !isImage(image) ? [{ path: ["image"], message: IMAGE_RULE }] : []),
    ];
}
