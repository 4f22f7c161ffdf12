import * as pulumi from "@pulumi/pulumi";
import { type DeepInput, DynamicResource } from "../../engine/dynamic-resource";
import { API_SERVER_PORT } from "../../node/kubeadm-config";
import { InvalidArgumentsError, type Problem } from "../../schema/problems";
import { InfrastructureComponent } from "../component";
import type * as contract from "../infrastructure";
import { controlPlanesOf, missingHostProblems, planProblems, shapeProblems } from "./checks";
import type { Candidate } from "./fitness";
import type { HostInputs } from "./providers/host";
import type { InventoryInputs } from "./providers/inventory";
import { type HostSpec, type SshInfrastructureArgs, sshSchema } from "./schema";

type Reach = Required<Pick<contract.ProvisionedMachine, "address" | "ssh" | "login">>;
type Account = Omit<Reach["login"], "hostKey">;

/** Machines that exist already, reached over SSH, for one cluster. A host whose node goes is reset and given back. */
export class SshInfrastructure extends InfrastructureComponent<typeof sshSchema> implements contract.Infrastructure {
    readonly traits: contract.InfrastructureTraits = { nodeCidrs: {}, defaultCni: "cilium", machinesExist: true };
    #cluster?: string;

    constructor(name: string, args: SshInfrastructureArgs, opts?: pulumi.ComponentResourceOptions) {
        super("SshInfrastructure", name, sshSchema, args, opts);
    }

    checkCluster(plan: contract.ClusterPlan): Problem[] {
        if (this.#cluster === undefined || this.#cluster === plan.name) return planProblems(this.spec, plan);
        const message = `already holds the cluster "${this.#cluster}": make another, with hosts of its own`;
        return [{ path: ["infrastructure"], message }];
    }

    createSite(
        plan: contract.ClusterPlan,
        clusterId: pulumi.Output<string>,
        opts: contract.ChildOptions,
    ): contract.ClusterSite {
        this.#cluster = plan.name;
        const hosts = plan.groups.flatMap(({ hostnames, role }) =>
            hostnames.map((name) => [name, this.#candidate(name, role)]),
        );
        const inventory = new DynamicResource<InventoryInputs>(
            "SshInventory",
            plan.name,
            { clusterId, hosts: Object.fromEntries(hosts) },
            opts,
        );
        return {
            endpoint: this.#endpoint(plan),
            hasCloudController: false,
            createMachine: (name, { hostname, role }, { parent }) => {
                const host = new DynamicResource<HostInputs>(
                    "SshHost",
                    name,
                    { clusterId, ...this.#candidate(hostname, role) },
                    { parent, dependsOn: [inventory] },
                );
                return { ...this.#reach(hostname), id: host.id, reachableAfter: [] };
            },
        };
    }

    createMachine(name: string, request: contract.MachineRequest): contract.ProvisionedMachine {
        const subject = `Machine "${name}"`;
        const problems = [...shapeProblems(request), ...missingHostProblems(this.spec, request.hostname, subject)];
        if (problems.length > 0) throw new InvalidArgumentsError(subject, problems);
        const reach = this.#reach(request.hostname);
        return { ...reach, id: pulumi.output(reach.login.hostKey), reachableAfter: [] };
    }

    #endpoint(plan: contract.ClusterPlan): contract.ClusterSite["endpoint"] {
        const { endpoint } = this.spec;
        if (endpoint) return { ...endpoint, internalHost: endpoint.internalHost ?? endpoint.host };
        const { address } = this.#reach(controlPlanesOf(plan)[0] as string);
        return { host: address, internalHost: address, port: API_SERVER_PORT };
    }

    #candidate(name: string, role: contract.Role): { [K in keyof Candidate]: DeepInput<Candidate[K]> } {
        const { address, ssh, login } = this.#reach(name);
        return { name, role, address, ssh: { ...ssh, ...login } };
    }

    /** A host's entry, with the shared settings filled in. */
    #reach(name: string): Reach {
        const { spec } = this;
        const entry = spec.hosts[name] as HostSpec;
        const { address, hostKey, host = address, port = spec.port, bastion = spec.bastion } = entry;
        const account = ({ user = spec.user, privateKey = spec.privateKey }: Partial<HostSpec>): Account => ({
            user,
            privateKey: privateKey && pulumi.secret(privateKey),
        });
        return {
            address: pulumi.output(address),
            ssh: { host, port, bastion: bastion && { ...bastion, ...account(bastion) } },
            login: { ...account(entry), hostKey },
        };
    }
}
