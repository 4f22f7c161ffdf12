import { mkdir } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { isCidr } from "../../../schema/cidr";
import { cachePath, readRecord, removeFolder, writeRecord } from "../system/files";
import { hasLink, ipDelete } from "../system/ip";
import { withLock } from "../system/lock";
import { demand, HOST_PROGRAMS, machineProblems } from "../system/requirements";
import { allFinished } from "../system/run";
import { gatewayOf, isUsable, machineAddressOf } from "./addresses";
import { claim } from "./claims";
import * as records from "./records";
import type { Host, Network } from "./records";
import { describeClash, machineRoutes } from "./routes";
import { plugHost, unwireGateway, uplinkOf, wireGateway } from "./wiring";

export interface NetworkRequest {
    /** Unique on this machine. */
    name: string;
    cidr: string;
    /** @default the first address of `cidr` */
    gateway?: string;
    /** @default the second address of `cidr` */
    machineAddress?: string;
}

/** Makes a network, linked to the caller's network namespace, or mends what is left of it. */
export async function createNetwork(request: NetworkRequest): Promise<Network> {
    demand("A local network", machineProblems(HOST_PROGRAMS));
    const network = withDefaults(request);
    const { name, cidr } = network;

    // Without the lock, two networks could both find the same range free.
    await withLock(cachePath("networks.lock"), 120, async () => {
        const earlier = readRecord<Network>(records.networkFile(name)) ?? network;
        if (!isDeepStrictEqual(earlier, network)) throw new Error(`The network ${name} exists with other addresses`);
        if (await networkIsUp(name)) return;
        const otherRoutes = machineRoutes().filter(({ link }) => link !== uplinkOf(name));
        const clash = describeClash(cidr, otherRoutes);
        if (clash) throw new Error(`nodeCidr ${clash}`);

        await stopNetwork(name);
        await mkdir(records.networkFolder(name), { recursive: true, mode: 0o700 });
        await writeRecord(records.networkFile(name), network);
        for (const own of [network.gateway, network.machineAddress])
            await claim(records.claimsFolder(name), ".", [own]);
        await records.gatewayDaemon(name).start({
            enter: ["unshare", "--net"],
            prepare: async (pid) => {
                await wireGateway(network, pid);
                for (const host of await records.listHosts(name)) await replug(host);
            },
            command: ["sleep", "infinity"],
        });
    });
    return network;
}

function withDefaults({ name, cidr, ...given }: NetworkRequest): Network {
    if (!isCidr(cidr)) throw new Error(`${cidr} is not an IPv4 range`);
    const { gateway = gatewayOf(cidr), machineAddress = machineAddressOf(cidr) } = given;
    if (gateway === machineAddress || !isUsable(cidr, gateway) || !isUsable(cidr, machineAddress)) {
        throw new Error(`The gateway ${gateway} and the machine ${machineAddress} need two addresses in ${cidr}`);
    }
    return { name, cidr, gateway, machineAddress };
}

/** Connects a host that outlived its gateway to the new one. */
async function replug(host: Host): Promise<void> {
    const { pid } = records.hostDaemon(host);
    if (pid === undefined) return;
    await ipDelete(pid, "link delete eth0");
    await plugHost(host, pid);
}

/** Whether it runs, and is linked to the caller's network namespace. */
export async function networkIsUp(name: string): Promise<boolean> {
    return records.gatewayDaemon(name).pid !== undefined && hasLink(uplinkOf(name));
}

/** Ends the gateway and the balancers. Hosts keep running, cut off. */
export async function stopNetwork(name: string): Promise<void> {
    await unwireGateway(name);
    for (const balancer of await records.balancerNames(name)) await records.balancerDaemon(name, balancer).kill();
    await records.gatewayDaemon(name).kill();
}

/** Removes a network with all its hosts and balancers, in whatever state they are. */
export async function removeNetwork(name: string): Promise<void> {
    const hosts = await records.hostNames(name);
    await allFinished(hosts.map((host) => records.hostDaemon({ network: name, name: host }).kill()));
    await stopNetwork(name);
    await removeFolder(records.networkFolder(name));
}

/** The host with this address or host name, on any network that is linked to the caller's network namespace. */
export async function findHost(addressOrHostname: string): Promise<Host> {
    for (const network of await records.networkNames()) {
        const hosts = (await networkIsUp(network)) ? await records.listHosts(network) : [];
        const host = hosts.find(({ address, hostname }) => [address, hostname].includes(addressOrHostname));
        if (host) return host;
    }
    throw new Error(`There is no local host ${addressOrHostname}`);
}
