import { ignoreStatus } from "../../../kubernetes/api";
import type { Problem } from "../../../schema/problems";
import type { Named, Session } from "../api/session";
import type { OpenStackSpec } from "../schema";

const NAMES_SHOWN = 20;

export interface Flavor extends Named {
    vcpus: number;
    ram: number;
    disk: number;
}

interface Network extends Named {
    mtu: number;
}

/** What the arguments name in Neutron. Each is undefined if it is not named or not found. */
export interface Networks {
    external?: Network;
    network?: Network;
    subnet?: Named & { cidr: string; network_id: string };
    router?: Named;
}

/** The one with this ID or name, or else a message that says why there is none. */
export function pick<T extends Named>(kind: string, wanted: string, all: T[]): T | string {
    const [match, ...others] = all.filter(({ id, name }) => id === wanted || name === wanted);
    if (match && others.length === 0) return match;
    if (match) return `"${wanted}" names more than one ${kind}; give an ID: ${listed([match, ...others], "id")}`;
    return `there is no ${kind} "${wanted}"${all.length > 0 ? `; the cloud has ${listed(all, "name")}` : ""}`;
}

function listed(items: Named[], key: keyof Named): string {
    const names = [...new Set(items.map((item) => item[key]))].sort();
    return names.slice(0, NAMES_SHOWN).join(", ") + (names.length > NAMES_SHOWN ? " and more" : "");
}

export async function findImage(session: Session, wanted: string): Promise<Named | string> {
    const active = { status: "active", limit: "100" };
    const named = await session.list("glance", "/images", { ...active, name: wanted });
    if (named.length > 0) return pick("image", wanted, named);
    const byId = /^[-\da-f]{36}$/.test(wanted)
        ? await session.get<Named & { status: string }>("glance", `/images/${wanted}`).catch(ignoreStatus(404))
        : undefined;
    return byId?.status === "active" ? byId : pick("image", wanted, await session.list("glance", "/images", active));
}

export async function findNetworks(session: Session, spec: OpenStackSpec): Promise<Networks & { problems: Problem[] }> {
    const problems: Problem[] = [];
    const find = async <T extends Named>(
        path: string[],
        kind: string,
        wanted?: string,
        query?: Record<string, string>,
    ): Promise<T | undefined> => {
        if (wanted === undefined) return undefined;
        const found = pick(kind, wanted, await session.list<T>("neutron", `/${kind.split(" ").at(-1)}s`, query));
        if (typeof found !== "string") return found;
        problems.push({ path, message: found });
        return undefined;
    };
    const { externalNetwork, existing, nodeCidr } = spec;
    const [external, subnet, router] = await Promise.all([
        find<Network>(["externalNetwork"], "external network", externalNetwork, { "router:external": "true" }),
        find<NonNullable<Networks["subnet"]>>(["existing", "subnet"], "subnet", existing.subnet),
        find(["existing", "router"], "router", existing.router),
    ]);
    const network = await find<Network>(["existing", "network"], "network", subnet?.network_id ?? existing.network);
    if (subnet && subnet.cidr !== nodeCidr) {
        problems.push({ path: ["nodeCidr"], message: `must be the range of existing.subnet, ${subnet.cidr}` });
    }
    return { external, network, subnet, router, problems };
}
