import { prefixLength } from "../../../schema/cidr";
import { sha256 } from "../system/files";
import { ip, ipDelete, setNetworkSysctls } from "../system/ip";
import { macOf } from "./addresses";
import { gatewayDaemon, type Host, liveNetwork, type Network } from "./records";

export const BRIDGE = "br0";
export const UPLINK_PREFIX = "pkube";

/** The machine's end of its link to a network. */
export const uplinkOf = (network: string): string => UPLINK_PREFIX + sha256(network).slice(0, 10);
const portOf = ({ name }: Host): string => `h${sha256(name).slice(0, 14)}`;

/** Makes the empty namespace of `pid` a bridge that routes between its hosts and to nowhere else. */
export async function wireGateway({ name, cidr, gateway, machineAddress }: Network, pid: number): Promise<void> {
    const uplink = uplinkOf(name);
    await setNetworkSysctls(pid, 1, "ipv4/ip_forward");
    // Every refusal is sent, so that DNS lookups and connections to the outside fail at once.
    await setNetworkSysctls(pid, 0, "ipv4/icmp_ratemask", "ipv4/conf/all/send_redirects");
    await setNetworkSysctls(pid, 0, "ipv4/conf/default/send_redirects");
    await ip("here", `link add ${uplink} address ${macOf(machineAddress)} type veth peer name uplink netns ${pid}`);
    await ip(
        pid,
        "link set lo up",
        `link add ${BRIDGE} address ${macOf(gateway)} type bridge`,
        `address add ${gateway}/${prefixLength(cidr)} dev ${BRIDGE}`,
        `link set ${BRIDGE} up`,
        `link set uplink master ${BRIDGE} up`,
    );
    await ip("here", `address add ${machineAddress}/${prefixLength(cidr)} dev ${uplink}`, `link set ${uplink} up`);
}

/** Deleting a link is done when it returns, while the kernel clears away a dead namespace in its own time. */
export async function unwireGateway(network: string): Promise<void> {
    const { pid } = gatewayDaemon(network);
    await (pid === undefined
        ? ipDelete("here", `link delete ${uplinkOf(network)}`)
        : ipDelete(pid, "link delete uplink"));
}

/** Gives the namespace of `pid` the host's eth0. */
export async function plugHost(host: Host, pid: number): Promise<void> {
    const network = liveNetwork(host.network);
    await ipDelete(network.pid, `link delete ${portOf(host)}`);
    await ip(
        network.pid,
        `link add ${portOf(host)} type veth peer name eth0 address ${macOf(host.address)} netns ${pid}`,
        `link set ${portOf(host)} master ${BRIDGE} up`,
        ...(host.podRange ? [`route replace ${host.podRange} via ${host.address}`] : []),
    );
    await ip(
        pid,
        "link set lo up",
        `address add ${host.address}/${prefixLength(network.cidr)} dev eth0`,
        "link set eth0 up",
        `route add default via ${network.gateway}`,
    );
}

export async function unplugHost(host: Host): Promise<void> {
    const { pid } = gatewayDaemon(host.network);
    if (pid === undefined) return;
    await ipDelete(pid, `link delete ${portOf(host)}`);
    if (host.podRange) await ipDelete(pid, `route delete ${host.podRange}`);
}
