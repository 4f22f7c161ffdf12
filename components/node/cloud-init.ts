import { toYaml } from "./yaml";

/** The account that this library logs in to. It is apart from the admin user, so that no edit can lock it out. */
export const MANAGEMENT_USER = "pulumi";

export interface AdminUser {
    name: string;
    groups: string[];
    sshKeys: string[];
}

export interface BootSettings {
    hostname: string;
    adminUser: AdminUser;
    managementPublicKey: string;
    /** An ECDSA host key that serves only until the machine has made its own. */
    bootKey: { privateKeyPem: string; publicKey: string };
}

/** Just enough for a trusted SSH login. All else comes over SSH, where it can be secret and can change later. */
export function cloudConfig({ hostname, adminUser, managementPublicKey, bootKey }: BootSettings): string {
    return `#cloud-config\n${toYaml({
        hostname,
        manage_etc_hosts: "localhost",
        ssh_pwauth: false,
        ssh_keys: { ecdsa_private: bootKey.privateKeyPem, ecdsa_public: bootKey.publicKey.trim() },
        users: [
            sudoer({ name: MANAGEMENT_USER, groups: [], sshKeys: [managementPublicKey.trim()] }),
            sudoer(adminUser),
        ],
    })}`;
}

function sudoer({ name, groups, sshKeys }: AdminUser): object {
    return {
        name,
        shell: "/bin/bash",
        sudo: "ALL=(ALL) NOPASSWD:ALL",
        ...(groups.length > 0 && { groups }),
        ...(sshKeys.length > 0 && { ssh_authorized_keys: sshKeys }),
    };
}
