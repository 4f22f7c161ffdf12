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

/** What the cloud makes by itself with each new one, out of the project's quota. */
const BYPRODUCTS: Partial<Record<Counted, Partial<Record<Counted, number>>>> = {
    // Egress, for IPv4 and IPv6.
    security_group: { security_group_rule: 2 },
    // The router's interface, and DHCP.
    subnet: { port: 2 },
    // Its virtual IP.
    load_balancer: { port: 1 },
};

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
    // Only a quota that could not hold everything anew is worth listing what exists.
    for (const [quota, most] of Object.entries(costOf(claims))) {
        if (most <= left(quota)) continue;
        const missing: Claims = {};
        for (const [kind, labels] of Object.entries(claims) as [Counted, string[]][]) {
            if (!(quota in costOf({ [kind]: labels }))) continue;
            const existing = new Set((await listOwn(session, kind)).flatMap((one) => [one.name, one.description]));
            missing[kind] = labels.filter((label) => !existing.has(label));
        }
        needs[quota] = costOf(missing)[quota] ?? 0;
    }
    return Object.entries(needs)
        .filter(([name, need]) => need > left(name))
        .map(([name, need]) => ({
            path: ["quota", name],
            message: `${need} more are needed, but the project has ${left(name)} left of ${quotas[name]?.limit}`,
        }));
}

function costOf(claims: Claims): Record<string, number> {
    const cost: Record<string, number> = {};
    for (const [kind, labels] of Object.entries(claims) as [Counted, string[]][]) {
        for (const [quota, each] of Object.entries({ [kind]: 1, ...BYPRODUCTS[kind] })) {
            cost[quota] = (cost[quota] ?? 0) + each * labels.length;
        }
    }
    return cost;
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
