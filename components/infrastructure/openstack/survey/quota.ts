import { ignoreStatus } from "../../../kubernetes/api";
import type { Problem } from "../../../schema/problems";
import type { Service, Session } from "../api/session";
import type { Flavor } from "./find";

/** What is counted by its name or description: each quota's service and collection. */
const COLLECTIONS = {
    network: ["neutron", "/networks"],
    subnet: ["neutron", "/subnets"],
    router: ["neutron", "/routers"],
    port: ["neutron", "/ports"],
    floatingip: ["neutron", "/floatingips"],
    security_group: ["neutron", "/security-groups"],
    security_group_rule: ["neutron", "/security-group-rules"],
    server_groups: ["nova", "/os-server-groups"],
    load_balancer: ["octavia", "/lbaas/loadbalancers"],
} satisfies Record<string, [Service, string]>;

export type Counted = keyof typeof COLLECTIONS;
export type Claims = Partial<Record<Counted, string[]>>;

/** Undefined or negative where there is no limit. */
type Quotas = Record<string, { limit?: number; used?: number }>;

/** Each quota that has too little left for the new servers, and for those of `claims` that do not exist yet. */
export async function quotaProblems(
    session: Session,
    claims: Claims,
    servers: Flavor[],
    rootVolumeGb?: number,
): Promise<Problem[]> {
    const sum = (key: "vcpus" | "ram"): number => servers.reduce((total, flavor) => total + flavor[key], 0);
    const needs: Record<string, number> = {
        instances: servers.length,
        cores: sum("vcpus"),
        ram: sum("ram"),
        ...(rootVolumeGb && { volumes: servers.length, gigabytes: servers.length * rootVolumeGb }),
    };
    const quotas = await quotasOf(session, "load_balancer" in claims, rootVolumeGb !== undefined);
    const left = (name: string): number => {
        const { limit, used = 0 } = quotas[name] ?? {};
        return (limit ?? -1) < 0 ? Infinity : Math.max(Number(limit) - used, 0);
    };
    for (const [kind, labels] of Object.entries(claims) as [Counted, string[]][]) {
        if (labels.length <= left(kind)) continue;
        const existing = new Set((await listOwn(session, kind)).flatMap((one) => [one.name, one.description]));
        needs[kind] = labels.filter((label) => !existing.has(label)).length;
    }
    return Object.entries(needs)
        .filter(([name, need]) => need > left(name))
        .map(([name, need]) => ({
            path: ["quota", name],
            message: `${need} more are needed, but the project has ${left(name)} left of ${quotas[name]?.limit}`,
        }));
}

function listOwn(session: Session, kind: Counted): Promise<{ name?: string; description?: string }[]> {
    const [service, path] = COLLECTIONS[kind];
    return session.list(service, path, service === "nova" ? {} : { project_id: session.token.project.id });
}

async function quotasOf(session: Session, withOctavia: boolean, withCinder: boolean): Promise<Quotas> {
    type Limits = { limits: { absolute: Record<string, number> } };
    const project = session.token.project.id;
    // A cloud may hide a quota. Its service then has the last word.
    const ask = async <T>(service: Service, path: string): Promise<T | undefined> =>
        session.has(service)
            ? session.get<T>(service, path).catch(ignoreStatus(403)).catch(ignoreStatus(404))
            : undefined;
    const [nova, neutron, cinder, octavia] = await Promise.all([
        ask<Limits>("nova", "/limits"),
        ask<{ quota: Quotas }>("neutron", `/quotas/${project}/details`),
        withCinder ? ask<Limits>("cinder", "/limits") : undefined,
        withOctavia ? ask<{ quota: Record<string, number> }>("octavia", `/lbaas/quotas/${project}`) : undefined,
    ]);
    const absolute = { ...nova?.limits.absolute, ...cinder?.limits.absolute };
    const from = (limit: string, used: string): Quotas[string] => ({ limit: absolute[limit], used: absolute[used] });
    const balancers = octavia?.quota.load_balancer ?? -1;
    return {
        ...neutron?.quota,
        instances: from("maxTotalInstances", "totalInstancesUsed"),
        cores: from("maxTotalCores", "totalCoresUsed"),
        ram: from("maxTotalRAMSize", "totalRAMUsed"),
        server_groups: from("maxServerGroups", "totalServerGroupsUsed"),
        volumes: from("maxTotalVolumes", "totalVolumesUsed"),
        gigabytes: from("maxTotalVolumeGigabytes", "totalGigabytesUsed"),
        load_balancer: { limit: balancers, used: balancers < 0 ? 0 : (await listOwn(session, "load_balancer")).length },
    };
}
