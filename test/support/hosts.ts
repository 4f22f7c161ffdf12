import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { findHost, killHost, runOnHost } from "../../components/infrastructure/local/hosts";
import { run } from "./run";

/** Runs a shell command as root on the local host with this name or address. */
export async function onHost(name: string, command: string) {
    return (await runOnHost(await findHost(name), ["bash", "-ec", command])).trim();
}

export async function pullThePlug(name: string) {
    await killHost(await findHost(name));
}

export function etcdctl(controlPlane: string, args: string) {
    const pki = "/etc/kubernetes/pki/etcd";
    return onHost(
        controlPlane,
        `etcdctl --cacert ${pki}/ca.crt --cert ${pki}/peer.crt --key ${pki}/peer.key --endpoints https://127.0.0.1:2379 ${args}`,
    );
}

/** The network namespaces of a network's running hosts, to check later that they have gone. */
export async function namespacesOf(...names: string[]) {
    return Promise.all(names.map((name) => onHost(name, "readlink /proc/1/ns/net")));
}

/** Whatever still runs in these namespaces, or still mentions this network, as seen from the test. */
export async function leftovers(network: string, namespaces: string[]) {
    const namespaceOf = (pid: string) => {
        try {
            return readlinkSync(`/proc/${pid}/ns/net`);
        } catch {
            return "ended";
        }
    };
    const processes = readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && namespaces.includes(namespaceOf(pid)));
    const mounts = readFileSync("/proc/self/mounts", "utf8")
        .split("\n")
        .filter((line) => line.includes(network));
    const links = JSON.parse(await run("ip", ["-json", "link"])).map((link) => link.ifname);
    return [...processes, ...mounts, ...links.filter((name) => name !== "lo" && !/^(sit|tunl|ip6tnl)0$/.test(name))];
}

export async function etcdMembers(controlPlane: string): Promise<string[]> {
    const { members } = JSON.parse(await etcdctl(controlPlane, "member list -w json"));
    return members.map(({ name, isLearner }) => (isLearner ? `learner ${name}` : name)).sort();
}
