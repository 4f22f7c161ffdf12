import type { Problem } from "../../../schema/problems";
import type { Named, Session } from "../api/session";
import type { OpenStackSpec } from "../schema";
import { findImage, type Flavor, pick } from "./find";

export interface WantedServer {
    name: string;
    /** Where its arguments are. */
    path: string[];
    size: string;
    image: string;
}

export interface ServerIds {
    flavorId: string;
    imageId: string;
}

export interface ServerFindings {
    ids: Record<string, ServerIds>;
    /** One for each server that does not exist yet. */
    newFlavors: Flavor[];
    problems: Problem[];
    /** What is missing only for servers that exist, and so do not need it. */
    warnings: string[];
}

export async function surveyServers(
    session: Session,
    spec: OpenStackSpec,
    wanted: WantedServer[],
): Promise<ServerFindings> {
    const imageNames = [...new Set(wanted.map((server) => server.image))];
    const [servers, flavors, images] = await Promise.all([
        session.list("nova", "/servers"),
        session.list<Flavor>("nova", "/flavors/detail"),
        Promise.all(imageNames.map((name) => findImage(session, name))),
    ]);
    const existing = new Set(servers.map((server) => server.name));
    const findings: ServerFindings = { ids: {}, newFlavors: [], problems: [], warnings: [] };

    for (const { name, path, size, image } of wanted) {
        const isNew = !existing.has(name);
        const idOf = (key: string, found: Named | string, asked: string): string => {
            if (typeof found !== "string") return found.id;
            if (isNew) findings.problems.push({ path: [...path, key], message: found });
            else findings.warnings.push(`No server can be added or replaced with these settings: ${found}`);
            return asked;
        };
        const flavor = usable(pick("flavor", size, flavors), spec);
        if (isNew && typeof flavor !== "string") findings.newFlavors.push(flavor);
        findings.ids[name] = {
            flavorId: idOf("size", flavor, size),
            imageId: idOf("image", images[imageNames.indexOf(image)] ?? "", image),
        };
    }
    if (findings.newFlavors.length > 0) findings.problems.push(...(await zoneProblems(session, spec)));
    return findings;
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
