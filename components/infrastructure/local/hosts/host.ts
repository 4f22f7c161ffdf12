import { existsSync } from "node:fs";
import { waitFor } from "../../../engine/wait";
import { DNS_NAME } from "../../../schema/names";
import { ensureImage } from "../image/cache";
import { IMAGE_KINDS, type ImageKind } from "../image/recipe";
import { importArchives } from "../image/store";
import { makeFolder, readRecord, removeFolder, scriptPath, writeRecord } from "../system/files";
import { backendAddresses, hostAddresses, isUsable, podRanges } from "./addresses";
import { claim, release } from "./claims";
import { makeDisk, storeOf } from "./disk";
import { claimsFolder, type Host, hostDaemon, hostFile, hostFolder, type HostRef, liveNetwork } from "./records";
import { plugHost, unplugHost } from "./wiring";

export interface HostRequest extends HostRef {
    /** What cloud-init boots. */
    userData: string;
    /** @default its name */
    hostname?: string;
    /** @default "kubernetes" */
    image?: ImageKind;
    /** @default the lowest free one */
    address?: string;
    /**
     * Whether its address is chosen among the balancer's default backends.
     * @default false
     */
    balanced?: boolean;
    /**
     * The gateway routes a free /24 of this range to the host.
     * @default none
     */
    podCidr?: string;
    /**
     * Container image archives to preload.
     * @default none
     */
    imageArchives?: string[];
}

/** SIGRTMIN+4, which asks systemd to power off. */
const POWER_OFF = 38;
/** All hosts share the processors, and all wait for the control planes. */
const CONTROL_PLANE_WEIGHT = 8;

/** Boots a new host, in place of any of that name. It returns once systemd runs; SSH follows. */
export async function startHost(request: HostRequest): Promise<Host> {
    const { name, hostname = name, image: kind = "kubernetes" } = request;
    if (!IMAGE_KINDS.includes(kind)) throw new Error(`A local host's image must be one of ${IMAGE_KINDS.join(", ")}`);
    if (!DNS_NAME.test(hostname)) throw new Error(`${JSON.stringify(hostname)} cannot be a host name`);
    const network = liveNetwork(request.network);
    const image = await ensureImage();

    await removeHost(request);
    try {
        await makeFolder(hostFolder(request));
        const addresses = await claimAddresses(request, network.cidr);
        const host: Host = { network: network.name, name, hostname, image: kind, ...addresses };
        await makeDisk(host, network, image, request.userData);
        await importArchives(image, storeOf(host), request.imageArchives ?? []);
        await writeRecord(hostFile(host), host);
        await boot(host);
        return host;
    } catch (error) {
        await removeHost(request);
        throw error;
    }
}

async function claimAddresses(request: HostRequest, cidr: string): Promise<Pick<Host, "address" | "podRange">> {
    const { network, name, address, balanced, podCidr } = request;
    const take = async (candidates: Iterable<string>, refusal: string): Promise<string> => {
        const value = await claim(claimsFolder(network), name, candidates);
        if (value === undefined) throw new Error(`Cannot start the host ${request.hostname ?? name}: ${refusal}`);
        return value;
    };
    const given = address === undefined ? undefined : [address].filter((one) => isUsable(cidr, one));
    return {
        address: await (given
            ? take(given, `${address} is not a free address in ${cidr}`)
            : take((balanced ? backendAddresses : hostAddresses)(cidr), `${cidr} has no address left for it`)),
        ...(podCidr && { podRange: await take(podRanges(podCidr), `${podCidr} has no /24 left for its pods`) }),
    };
}

async function boot(host: Host): Promise<void> {
    const { cidr, machineAddress } = liveNetwork(host.network);
    const layers = host.image === "bare" ? "image/root" : "image/runtime:image/root";
    const script = [scriptPath("hosts", "boot.sh"), host.hostname, layers, cidr, machineAddress];
    const daemon = hostDaemon(host);
    await daemon.start({
        enter: ["unshare", "--net", "--mount", "--uts", "--ipc", "--pid", "--fork"],
        prepare: (pid) => plugHost(host, pid),
        // The cgroup namespace comes last: its root is the cgroup that the process is in by then.
        command: ["unshare", "--cgroup", "bash", ...script],
        weight: backendAddresses(cidr).includes(host.address) ? CONTROL_PLANE_WEIGHT : 1,
    });
    await waitFor(`the host ${host.hostname} to boot`, 60, async () => {
        const pid = daemon.demandPid(`The host ${host.hostname}`);
        if (!existsSync(`/proc/${pid}/root/run/booted`)) throw new Error("systemd has not started");
    });
}

export function hostIsRunning(host: HostRef): boolean {
    return hostDaemon(host).pid !== undefined;
}

/** Pulls the plug: peers see no connection close. The disk and the address stay. */
export async function killHost(ref: HostRef): Promise<void> {
    const host = readRecord<Host>(hostFile(ref));
    if (host) await unplugHost(host);
    await hostDaemon(ref).kill();
}

/** Shuts it down in good order. The disk and the address stay. */
export async function stopHost(host: HostRef): Promise<void> {
    const { pid } = hostDaemon(host);
    if (pid !== undefined) process.kill(pid, POWER_OFF);
    await waitFor(`the host ${host.name} to shut down`, 180, async () => {
        if (hostIsRunning(host)) throw new Error("it is still running");
    });
    await killHost(host);
}

/** Boots it again from its disk, shutting it down first if it runs. */
export async function restartHost(ref: HostRef): Promise<void> {
    const host = readRecord<Host>(hostFile(ref));
    if (host === undefined) throw new Error(`There is no local host ${ref.name}`);
    await stopHost(host);
    await boot(host);
}

/** Removes all trace of it, whether it is running, dead, half made or absent. */
export async function removeHost(host: HostRef): Promise<void> {
    await killHost(host);
    await removeFolder(hostFolder(host));
    await release(claimsFolder(host.network), host.name);
}
