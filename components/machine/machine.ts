import * as pulumi from "@pulumi/pulumi";
import type * as tls from "@pulumi/tls";
import type { z } from "zod";
import { type DeepInput, DynamicResource } from "../engine/dynamic-resource";
import type {
    ChildOptions,
    Infrastructure,
    MachineRequest,
    ProvisionedMachine,
} from "../infrastructure/infrastructure";
import { infrastructureProblems } from "../infrastructure/problems";
import type { SystemSettings } from "../node/system-job";
import type { SshLogin } from "../remote/target";
import { parse } from "../schema/parse";
import { secretsIn } from "../schema/secrets";
import { bootAccess, givenAccess } from "./access";
import type { SetupInputs } from "./setup";
import { machineSchema, type MachineSpec } from "./spec";

export interface MachineArgs extends Partial<z.input<typeof machineSchema>> {
    /** Where it runs. */
    infrastructure: Pick<Infrastructure, "problems" | "traits" | "createMachine">;
    /** Set by a cluster for its own machines. */
    node?: NodeDuty;
}

/** What a cluster asks of a machine. */
export interface NodeDuty {
    provision(name: string, request: MachineRequest, opts: ChildOptions): ProvisionedMachine;
    managementKey: tls.PrivateKey;
    setup: DeepInput<SetupInputs["node"]>;
}

/** A virtual machine with an admin user, a pinned host key, and the given packages, files and commands. */
export class Machine extends pulumi.ComponentResource {
    readonly hostname: string;
    /** The address at which other machines of its infrastructure reach it. */
    readonly address: pulumi.Output<string>;
    /** The public host key to expect, as in `ssh-ed25519 AAAA…`. */
    readonly hostKey: pulumi.Output<string>;
    /** The login that the library uses, which has sudo. Its private key is a secret. */
    readonly ssh: { [K in keyof SshLogin]: pulumi.Input<SshLogin[K]> } & { bastion?: DeepInput<SshLogin> };
    /** What the infrastructure made. */
    readonly provisioned: ProvisionedMachine;
    /** Done when its software is in place. */
    readonly setup: pulumi.CustomResource;

    constructor(name: string, { infrastructure, node, ...args }: MachineArgs, opts?: pulumi.ComponentResourceOptions) {
        const named = { ...args, hostname: args.hostname ?? name };
        const spec = parse(`Machine "${name}"`, machineSchema, named, infrastructureProblems(infrastructure));
        super("kubeadm:index:Machine", name, {}, opts);
        const { hostname, size, image } = spec;
        const child = { parent: this };

        const adopted = infrastructure.traits.machinesExist || undefined;
        const access = adopted ? givenAccess() : bootAccess(name, spec, child, node?.managementKey);
        const request = { hostname, size, image, userData: access.userData };
        const provisioned = node?.provision(name, request, child) ?? infrastructure.createMachine(name, request, child);
        const login = access.loginTo(provisioned);

        this.hostname = hostname;
        this.provisioned = provisioned;
        this.address = provisioned.address;
        this.hostKey = pulumi.output(login.hostKey);
        this.ssh = { ...provisioned.ssh, ...login };
        this.setup = new DynamicResource<SetupInputs>(
            "Setup",
            name,
            {
                name: hostname,
                machineId: provisioned.id,
                adopted,
                ssh: this.ssh,
                system: systemSettings(spec),
                node: node?.setup,
                secrets: secretsIn([spec, node?.setup]),
            },
            child,
        );
        this.registerOutputs();
    }
}

export function systemSettings(spec: Omit<MachineSpec, "hostname">): DeepInput<SystemSettings> {
    const { adminUser, packages, commands, caCertificates, proxy } = spec;
    const files = Object.entries(spec.files).map(([path, file]) => [
        path,
        { ...file, mode: file.mode ?? defaultMode(file.content) },
    ]);
    return { adminUser, packages, commands, caCertificates, proxy, files: Object.fromEntries(files) };
}

async function defaultMode(content: pulumi.Input<string>): Promise<string> {
    return (await pulumi.isSecret(pulumi.output(content))) ? "0600" : "0644";
}
