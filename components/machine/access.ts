import * as pulumi from "@pulumi/pulumi";
import * as tls from "@pulumi/tls";
import { type DeepInput, DynamicResource } from "../engine/dynamic-resource";
import type { ChildOptions, ProvisionedMachine } from "../infrastructure/infrastructure";
import { cloudConfig, MANAGEMENT_USER } from "../node/cloud-init";
import type { SshTarget } from "../remote/target";
import { deriveBootKey } from "./derived-keys";
import type { HostKeyInputs, HostKeyOutputs } from "./host-key";
import type { MachineSpec } from "./spec";

type Login = NonNullable<ProvisionedMachine["login"]>;

/** How the library comes by a trusted login on a machine. */
export interface Access {
    userData: pulumi.Output<string>;
    loginTo(machine: ProvisionedMachine): Login;
}

/** A machine that exists already has a login and a pinned host key of its own. */
export function givenAccess(): Access {
    return { userData: pulumi.output(""), loginTo: (machine) => machine.login as Login };
}

/** A new machine gets an account and a first host key in its user-data, and then makes a host key of its own. */
export function bootAccess(name: string, spec: MachineSpec, opts: ChildOptions, sharedKey?: tls.PrivateKey): Access {
    const managementKey = sharedKey ?? newManagementKey(name, opts);
    const bootKey = managementKey.privateKeyPem.apply((pem) => deriveBootKey(pem, name));
    const account = { user: MANAGEMENT_USER, privateKey: managementKey.privateKeyOpenssh };
    return {
        userData: pulumi
            .secret({
                hostname: spec.hostname,
                adminUser: spec.adminUser,
                managementPublicKey: managementKey.publicKeyOpenssh,
                bootKey,
            })
            .apply(cloudConfig),
        loginTo(machine) {
            const ssh = {
                ...machine.ssh,
                ...account,
                hostKey: pulumi.unsecret(bootKey.publicKey),
            } as DeepInput<SshTarget>;
            const hostKey = new DynamicResource<HostKeyInputs, HostKeyOutputs>(
                "HostKey",
                name,
                { name: spec.hostname, machineId: machine.id, ssh },
                { ...opts, dependsOn: machine.reachableAfter },
                ["publicKey"],
            );
            return { ...account, hostKey: hostKey.output("publicKey") };
        },
    };
}

export function newManagementKey(name: string, opts: pulumi.CustomResourceOptions): tls.PrivateKey {
    return new tls.PrivateKey(`${name}-ssh`, { algorithm: "ED25519" }, { ...opts, ignoreChanges: ["*"] });
}
