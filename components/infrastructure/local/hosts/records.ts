import { join } from "node:path";
import { Daemon } from "../system/daemon";
import { cachePath, namesIn, readRecord } from "../system/files";
import type { ImageKind } from "../image/recipe";

export interface Network {
    name: string;
    cidr: string;
    /** The hosts' router, and the balancer's default address. */
    gateway: string;
    /** This machine's address, at which hosts reach whatever listens here. */
    machineAddress: string;
}

export interface HostRef {
    network: string;
    name: string;
}

export interface Host extends HostRef {
    hostname: string;
    address: string;
    image: ImageKind;
    /** The part of the pod network that the gateway routes to it. */
    podRange?: string;
}

/** Names become folders, which are later removed. */
function folderName(name: string): string {
    if (/^\w[\w.-]{0,199}$/.test(name)) return name;
    throw new Error(`${JSON.stringify(name)} cannot be a name: use letters, digits, dots and hyphens`);
}

export const networkFolder = (network: string): string => cachePath("networks", folderName(network));
export const networkFile = (network: string): string => join(networkFolder(network), "network.json");
export const claimsFolder = (network: string): string => join(networkFolder(network), "claims");
export const hostFolder = ({ network, name }: HostRef): string =>
    join(networkFolder(network), "hosts", folderName(name));
export const hostFile = (host: HostRef): string => join(hostFolder(host), "host.json");

/** Does nothing but keep the gateway's namespace alive, which leaves no mount to clean up. */
export const gatewayDaemon = (network: string): Daemon => new Daemon(networkFolder(network));
export const hostDaemon = (host: HostRef): Daemon => new Daemon(hostFolder(host));
export const balancerDaemon = (network: string, name: string): Daemon =>
    new Daemon(join(networkFolder(network), "balancers", folderName(name)));

export const networkNames = (): Promise<string[]> => namesIn(cachePath("networks"));
export const hostNames = (network: string): Promise<string[]> => namesIn(join(networkFolder(network), "hosts"));
export const balancerNames = (network: string): Promise<string[]> => namesIn(join(networkFolder(network), "balancers"));

/** The hosts that have a disk, running or not. */
export async function listHosts(network: string): Promise<Host[]> {
    return (await hostNames(network)).flatMap((name) => readRecord<Host>(hostFile({ network, name })) ?? []);
}

/** A network whose gateway runs, with the gateway's PID. */
export function liveNetwork(name: string): Network & { pid: number } {
    const { pid } = gatewayDaemon(name);
    const network = readRecord<Network>(networkFile(name));
    if (pid !== undefined && network) return { ...network, pid };
    throw new Error(`The local network ${name} is gone, as after a reboot: run \`pulumi up --refresh\``);
}
