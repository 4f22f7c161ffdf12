import type { Problem } from "../../../schema/problems";
import type { Named, Session } from "../api/session";
import { poolOf } from "../scaler/names";
import type { OpenStackSpec } from "../schema";
import { findImage, type Flavor, pick } from "./find";

export interface WantedServer {
    name: string;
    /** Where its arguments are. */
    path: string[];
    size: string;
    image: string;
}

/** Its `name` is the pool's own. */
export interface WantedPool extends WantedServer {
    cluster: string;
    min: number;
    max: number;
}

export interface ServerIds {
    flavorId: string;
    imageId: string;
    /** Why no server can be made with them. */
    lack?: string;
}

export interface ServerFindings {
    ids: Record<string, ServerIds>;
    /** One for each server that does not exist yet. */
    newFlavors: Flavor[];
    /** One for each server that an elastic pool lacks of its `min`, and of its `max`. */
    toMin: Flavor[];
    toMax: Flavor[];
    problems: Problem[];
    /** What is missing only for servers that exist, and so do not need it. */
    warnings: string[];
}

export async function surveyServers(
    session: Session,
    spec: OpenStackSpec,
    wanted: WantedServer[],
    pools: WantedPool[],
): Promise<ServerFindings> {
    const imageNames = [...new Set([...wanted, ...pools].map((server) => server.image))];
    const [servers, flavors, images] = await Promise.all([
        session.list("nova", "/servers"),
        session.list<Flavor>("nova", "/flavors/detail"),
        Promise.all(imageNames.map((name) => findImage(session, name))),
    ]);
    const existing = new Set(servers.map((server) => server.name));
    const findings: ServerFindings = { ids: {}, newFlavors: [], toMin: [], toMax: [], problems: [], warnings: [] };

    /** Gives the flavor `count` times, if there is one. */
    function lookUp(key: string, { path, size, image }: WantedServer, isNew: boolean): (count: number) => Flavor[] {
        const lacks: string[] = [];
        const idOf = (argument: string, found: Named | string, asked: string): string => {
            if (typeof found !== "string") return found.id;
            if (isNew) findings.problems.push({ path: [...path, argument], message: found });
            else findings.warnings.push(`No server can be added or replaced with these settings: ${found}`);
            lacks.push(found);
            return asked;
        };
        const flavor = usable(pick("flavor", size, flavors), spec);
        findings.ids[key] = {
            flavorId: idOf("size", flavor, size),
            imageId: idOf("image", images[imageNames.indexOf(image)] ?? "", image),
            lack: lacks.join(", and "),
        };
        return (count) => (typeof flavor === "string" ? [] : Array<Flavor>(Math.max(count, 0)).fill(flavor));
    }

    for (const server of wanted) {
        const isNew = !existing.has(server.name);
        findings.newFlavors.push(...lookUp(server.name, server, isNew)(Number(isNew)));
    }
    const isFirstRun = wanted.length > 0 && !wanted.some(({ name }) => existing.has(name));
    for (const pool of pools) {
        const { length } = servers.filter(({ name }) => poolOf(pool.cluster, name) === pool.name);
        const flavorTimes = lookUp(poolKey(pool), pool, isFirstRun || length < pool.min);
        findings.toMin.push(...flavorTimes(pool.min - length));
        findings.toMax.push(...flavorTimes(pool.max - length));
    }
    if (findings.newFlavors.length + findings.toMax.length > 0)
        findings.problems.push(...(await zoneProblems(session, spec)));
    return findings;
}

/** No server has such a name. */
export function poolKey({ cluster, name }: Pick<WantedPool, "cluster" | "name">): string {
    return `${cluster}/${name}`;
}

function usable(flavor: Flavor | string, { rootVolume }: OpenStackSpec): Flavor | string {
    const needsVolume = typeof flavor !== "string" && flavor.disk === 0 && !rootVolume;
    return needsVolume ? `the flavor "${flavor.name}" has no disk; set the infrastructure's rootVolume` : flavor;
}

async function zoneProblems(session: Session, { availabilityZones }: OpenStackSpec): Promise<Problem[]> {
    if (availabilityZones.length === 0) return [];
    const listed = await session.list<{ zoneName: string }>("nova", "/os-availability-zone");
    const zones = listed.map(({ zoneName }) => ({ id: zoneName, name: zoneName }));
    return availabilityZones.flatMap((zone, index) => {
        const found = pick("zone", zone, zones);
        return typeof found === "string" ? [{ path: ["availabilityZones", index], message: found }] : [];
    });
}
