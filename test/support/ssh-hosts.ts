import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { utils } from "ssh2";
import { stringify } from "yaml";
import { waitFor } from "../../components/engine/wait";
import { cniConfig } from "../../components/infrastructure/local/cni";
import { createNetwork, type HostRequest, removeNetwork, startHost } from "../../components/infrastructure/local/hosts";
import { onHost } from "./hosts";

export const USER = "deploy";
export const BASTIONS = ["10.88.0.200", "10.88.0.201"];

export function newKeyPair() {
    return utils.generateKeyPairSync("ecdsa", { bits: 256 });
}

/** Hosts as someone else set them up: with an account, a default sshd, and SSH open only to the bastions. */
export class ExistingHosts {
    readonly network = randomBytes(8).toString("hex");
    readonly key = newKeyPair();
    readonly machineAddress = "10.88.0.2";

    start() {
        return createNetwork({ name: this.network, cidr: "10.88.0.0/24" });
    }

    /** Boots a host, and returns its entry for `hosts` and the file that gives it a pod network. */
    async add(name: string, request: Partial<HostRequest> = {}) {
        const account = { name: USER, sudo: "ALL=(ALL) NOPASSWD:ALL", ssh_authorized_keys: [this.key.public] };
        const userData = `#cloud-config\n${stringify({ users: [account] })}`;
        const { address, podRange } = await startHost({
            network: this.network,
            name,
            userData,
            podCidr: "10.244.0.0/16",
            ...request,
        });
        await waitFor(`${name} to boot`, 180, () =>
            onHost(name, "cat /run/cloud-init/result.json; systemctl is-active ssh"),
        );
        if (!BASTIONS.includes(address)) {
            await onHost(
                name,
                `iptables -A INPUT -p tcp --dport 22 -s ${BASTIONS.join()} -j ACCEPT
                 iptables -A INPUT -p tcp --dport 22 -j REJECT`,
            );
        }
        return {
            name,
            entry: { address, hostKey: await onHost(name, "cat /etc/ssh/ssh_host_ed25519_key.pub") },
            podNetwork: { "/etc/cni/net.d/10-test.conflist": { content: cniConfig(podRange) } },
        };
    }

    async addBastion(index: number) {
        const { entry } = await this.add(`bastion-${index}`, { address: BASTIONS[index], image: "bare" });
        return { host: entry.address, hostKey: entry.hostKey };
    }

    stop() {
        return removeNetwork(this.network);
    }
}

export type ExistingHost = Awaited<ReturnType<ExistingHosts["add"]>>;

/** All about a host that being a node could change, apart from containerd's image store and the system's logs. */
export async function fingerprint(name: string) {
    const lines = await onHost(
        name,
        `cd /
        find etc home opt root srv usr/local var/lib var/log -path var/lib/containerd -prune -o -path var/lib/systemd -prune \\
          -o -path var/log/journal -prune -o -path opt/containerd -prune -o -name 'wtmp*' -o -name 'lastlog*' -o -printf '%p %y %m %u %l\\n'
        find etc home usr/local -type f -exec cksum {} +
        iptables-save | grep -e '^-A' -e '^:[^ ]* -' || true
        ip -br link | sed 's/[@ ].*//'
        findmnt -rno TARGET | grep -v -e '^/run/user' -e '^/run/netns$' -e '^/run/credentials'
        ss -Hltn | awk '$4 !~ /^127/ { print "listens on", $4 }'
        ps -e -o comm= | grep -E 'kube|etcd|containerd|pause|coredns|httpd' || true
        sysctl net.ipv4.ip_forward`,
    );
    return lines.split("\n");
}

/** Fails with the lines of its fingerprint that have come or gone. */
export async function assertUnchanged(name: string, before: string[]) {
    const after = await fingerprint(name);
    const come = after.filter((line) => !before.includes(line));
    const gone = before.filter((line) => !after.includes(line));
    assert.deepEqual({ name, come, gone }, { name, come: [], gone: [] });
}
