import { isIPv4 } from "node:net";
import { join } from "node:path";
import { waitFor } from "../../../engine/wait";
import { putFile, readRecord, removeFolder, writeRecord } from "../system/files";
import { inNamespace, ip, ipDelete } from "../system/ip";
import { BALANCER_PROGRAMS, demand, machineProblems } from "../system/requirements";
import { run } from "../system/run";
import { backendAddresses, isUsable } from "./addresses";
import { claim, release } from "./claims";
import { API_PORT, haproxyConfig, type Socket } from "./haproxy";
import { balancerDaemon, claimsFolder, gatewayDaemon, liveNetwork } from "./records";
import { BRIDGE } from "./wiring";

export interface BalancerRef {
    network: string;
    /** @default "api" */
    name?: string;
}

export interface BalancerRequest extends BalancerRef {
    /** @default the gateway's */
    address?: string;
    /** @default 6443 */
    port?: number;
    /**
     * API servers, each on port 6443 unless it says otherwise.
     * @default every address that a `balanced` host can get
     */
    backends?: { address: string; port?: number }[];
}

const DEFAULT_NAME = "api";
const ownerOf = (name: string): string => `balancer:${name}`;

/** Starts HAProxy in the gateway's namespace. If it runs there already, it takes the new backends and keeps its sessions. */
export async function startBalancer(request: BalancerRequest): Promise<Socket> {
    demand("A local balancer", machineProblems(BALANCER_PROGRAMS));
    const network = liveNetwork(request.network);
    const { name = DEFAULT_NAME, address = network.gateway, port = API_PORT } = request;
    const backends = request.backends ?? backendAddresses(network.cidr).map((address) => ({ address }));
    const stray = [{ address }, ...backends].find(
        (one) => !isIPv4(one.address) || !isUsable(network.cidr, one.address),
    );
    if (stray) throw new Error(`Cannot start the balancer: ${stray.address} is not an address in ${network.cidr}`);

    const daemon = balancerDaemon(network.name, name);
    const [config, socketFile] = [join(daemon.folder, "haproxy.cfg"), join(daemon.folder, "socket.json")];
    const earlier = readRecord<Socket>(socketFile);
    if (earlier?.address !== address || earlier.port !== port || !balancerIsRunning(request)) {
        await removeBalancer(request);
        if (address !== network.gateway && !(await claim(claimsFolder(network.name), ownerOf(name), [address]))) {
            throw new Error(`Cannot start the balancer: ${address} is taken`);
        }
    }
    await putFile(config, haproxyConfig({ address, port }, backends));
    await writeRecord(socketFile, { address, port });
    await run(["haproxy", "-c", "-f", config]);

    const oldWorkers = daemon.pid === undefined ? [] : await workersOf(daemon.pid, { address, port });
    if (daemon.pid === undefined) {
        if (address !== network.gateway) await ip(network.pid, `address replace ${address}/32 dev ${BRIDGE}`);
        await daemon.start({ enter: inNamespace(network.pid), command: ["haproxy", "-W", "-db", "-f", config] });
    }
    await waitFor("HAProxy to listen", 30, async () => {
        const master = daemon.demandPid("HAProxy");
        const workers = await workersOf(master, { address, port });
        const stale = workers.some((worker) => oldWorkers.includes(worker));
        // Asked again each time, since HAProxy ignores this while it finishes an earlier reload.
        if (stale) process.kill(master, "SIGUSR2");
        if (stale || workers.length === 0) throw new Error(`no new worker listens on ${address}:${port}`);
    });
    return { address, port };
}

/** The PIDs of the workers that listen on the socket. */
async function workersOf(master: number, { address, port }: Socket): Promise<number[]> {
    const listeners = await run(inNamespace(master, "ss", "-Hltnp", "src", `${address}:${port}`));
    return [...listeners.matchAll(/pid=(\d+)/g)].map(([, pid]) => Number(pid)).filter((pid) => pid !== master);
}

export function balancerIsRunning({ network, name = DEFAULT_NAME }: BalancerRef): boolean {
    return gatewayDaemon(network).pid !== undefined && balancerDaemon(network, name).pid !== undefined;
}

export async function removeBalancer({ network, name = DEFAULT_NAME }: BalancerRef): Promise<void> {
    const daemon = balancerDaemon(network, name);
    const socket = readRecord<Socket>(join(daemon.folder, "socket.json"));
    await daemon.kill();
    if (socket && gatewayDaemon(network).pid !== undefined) {
        const { pid, gateway } = liveNetwork(network);
        if (socket.address !== gateway) await ipDelete(pid, `address delete ${socket.address}/32 dev ${BRIDGE}`);
    }
    await removeFolder(daemon.folder);
    await release(claimsFolder(network), ownerOf(name));
}
