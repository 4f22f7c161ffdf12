import * as pulumi from "@pulumi/pulumi";
import { DynamicResource } from "../../engine/dynamic-resource";
import { urnOf } from "../../engine/urn";
import { InvalidArgumentsError, type Problem, under } from "../../schema/problems";
import { InfrastructureComponent } from "../component";
import type * as contract from "../infrastructure";
import { registerArchive } from "./archives";
import { clusterHostProblems, hostProblems, imageProblems, planProblems } from "./checks";
import { cniConfig } from "./cni";
import { gatewayOf, machineAddressOf } from "./hosts/addresses";
import { API_PORT } from "./hosts/haproxy";
import { ETCD_VERSION, type ImageKind } from "./image/recipe";
import type { BalancerInputs } from "./providers/balancer";
import type { HostInputs, HostOutputs } from "./providers/host";
import type { ImagesInputs } from "./providers/images";
import type { NetworkInputs } from "./providers/network";
import type { WorkspaceInputs, WorkspaceOutputs } from "./providers/workspace";
import { type LocalInfrastructureArgs, localSchema } from "./schema";
import { sha256 } from "./system/files";

/** What all hosts share. */
interface Ground {
    network: pulumi.Output<string>;
    archives: Promise<string[]>;
    resources: pulumi.Resource[];
}

/** Hosts in Linux namespaces on this machine, for one cluster and any number of single machines. Needs root. */
export class LocalInfrastructure
    extends InfrastructureComponent<typeof localSchema>
    implements contract.Infrastructure
{
    #ground?: Ground;
    #cluster?: string;

    constructor(name: string, args: LocalInfrastructureArgs = {}, opts?: pulumi.ComponentResourceOptions) {
        super("LocalInfrastructure", name, localSchema, args, opts);
    }

    /** This machine's address on the hosts' network. Hosts and pods reach a mirror or proxy that listens there. */
    get machineAddress(): string {
        return machineAddressOf(this.spec.nodeCidr);
    }

    get traits(): contract.InfrastructureTraits {
        return {
            nodeCidrs: { nodeCidr: this.spec.nodeCidr },
            defaultCni: "native",
            offline: true,
            etcdVersion: ETCD_VERSION,
        };
    }

    checkCluster(plan: contract.ClusterPlan): Problem[] {
        const own = [...hostProblems(this.spec), ...clusterHostProblems()];
        if (this.#cluster !== undefined && this.#cluster !== plan.name) {
            const message = `already holds the cluster "${this.#cluster}": make another, with a nodeCidr of its own`;
            own.push({ path: [], message });
        }
        return [...under(["infrastructure"], own), ...planProblems(this.spec, plan)];
    }

    createSite(plan: contract.ClusterPlan, _id: unknown, opts: contract.ChildOptions): contract.ClusterSite {
        this.#cluster = plan.name;
        const { network } = this.#sharedGround();
        const balancer = new DynamicResource<BalancerInputs>(
            "LocalBalancer",
            plan.name,
            { network },
            this.#after(opts),
        );
        const host = gatewayOf(this.spec.nodeCidr);
        const podCidr = plan.cni === "native" ? plan.podCidr : undefined;
        return {
            endpoint: { host, internalHost: host, port: API_PORT, failoverSeconds: 3 },
            hasCloudController: false,
            createMachine: (name, request, machineOpts) => ({
                ...this.#createHost(name, request, machineOpts, {
                    balanced: request.role === "control-plane",
                    podCidr,
                }),
                reachableAfter: [balancer],
            }),
        };
    }

    createMachine(
        name: string,
        request: contract.MachineRequest,
        opts: contract.ChildOptions,
    ): contract.ProvisionedMachine {
        const problems = [...under(["infrastructure"], hostProblems(this.spec)), ...imageProblems(request.image)];
        if (problems.length > 0) throw new InvalidArgumentsError(`Machine "${name}"`, problems);
        return this.#createHost(name, request, opts, { balanced: false });
    }

    #createHost(
        name: string,
        { hostname, userData, image = this.spec.image }: contract.MachineRequest,
        opts: contract.ChildOptions,
        placement: Pick<HostInputs, "balanced" | "podCidr">,
    ): contract.ProvisionedMachine {
        const { network, archives } = this.#sharedGround();
        // A renamed resource is created before the old one is deleted, so the two must not share a folder.
        const folder = urnOf(opts.parent).then((urn) => `${hostname.slice(0, 63)}-${sha256(urn + name).slice(0, 8)}`);
        const host = new DynamicResource<HostInputs, HostOutputs>(
            "LocalHost",
            name,
            {
                network,
                name: folder,
                hostname,
                userData,
                image: image as pulumi.Input<ImageKind>,
                archives,
                ...placement,
            },
            {
                ...this.#after(opts),
                ignoreChanges: ["name", "userData", "image", "archives", "podCidr"],
                additionalSecretOutputs: ["userData"],
                deleteBeforeReplace: true,
            },
            ["address", "podRange"],
        );
        const address = host.output("address");
        const cni = placement.podCidr ? host.output("podRange").apply((range) => cniConfig(range ?? "")) : undefined;
        return { id: host.id, address, ssh: { host: address, port: 22 }, reachableAfter: [], cniConfig: cni };
    }

    #after({ parent, dependsOn = [] }: contract.ChildOptions): pulumi.CustomResourceOptions {
        return { parent, dependsOn: [...dependsOn, ...this.#sharedGround().resources] };
    }

    #sharedGround(): Ground {
        return (this.#ground ??= this.#createGround());
    }

    #createGround(): Ground {
        const { name, spec } = this;
        const opts = { parent: this };
        const workspace = new DynamicResource<WorkspaceInputs, WorkspaceOutputs>(
            "LocalWorkspace",
            name,
            { nodeCidr: spec.nodeCidr },
            opts,
            ["network"],
        );
        const network = workspace.output("network");
        const archives = Promise.all(spec.imageArchives.map(registerArchive));
        const resources: pulumi.Resource[] = [
            new DynamicResource<NetworkInputs>("LocalNetwork", name, { name: network, cidr: spec.nodeCidr }, opts),
        ];
        if (spec.imageArchives.length > 0) {
            resources.push(new DynamicResource<ImagesInputs>("LocalImages", name, { network, archives }, opts));
        }
        return { network, archives, resources };
    }
}
