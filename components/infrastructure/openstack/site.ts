import type * as pulumi from "@pulumi/pulumi";
import { DynamicResource } from "../../engine/dynamic-resource";
import type { Machine } from "../../machine/machine";
import type { ChildOptions, ClusterPlan, ClusterSite, NodeRequest, ProvisionedMachine } from "../infrastructure";
import { planAddons } from "./addons/plan";
import { createElasticSite, createSweeper } from "./elastic/site";
import { API_PORT } from "./endpoint/endpoint";
import { createOctaviaEndpoint } from "./endpoint/octavia";
import { createVirtualIp } from "./endpoint/virtual-ip";
import { Firewall, SSH } from "./firewall";
import type { Ground } from "./ground";
import type { PinsInputs } from "./providers/pins";
import { createServer, createServerGroup } from "./server";

/** Nova's default quota for the members of one server group. */
const SERVER_GROUP_SIZE = 10;
const NODE_PORTS: [number, number] = [30000, 32767];

export interface Bastion {
    machine: Machine;
    firewall: Firewall;
}

export function createSite(
    plan: ClusterPlan,
    id: pulumi.Output<string>,
    ground: Ground,
    createBastion: (opts: ChildOptions) => Bastion | undefined,
    { parent, dependsOn }: ChildOptions,
): ClusterSite {
    const { api, cloudController, allowedCidrs, availabilityZones, antiAffinity } = ground.spec;
    const settings = {
        "api.loadBalancer": api.loadBalancer,
        "api.private": String(api.private),
        "cloudController.enabled": String(cloudController.enabled),
    };
    const pins = new DynamicResource<PinsInputs>("OpenstackPins", plan.name, { settings }, { parent, dependsOn });
    // Nothing boots before it is clear that the cluster gets its credential.
    const { prerequisites, credentials, ...addons } = planAddons(plan, id, ground, { parent, dependsOn: [pins] });
    const opts = { parent, dependsOn: [pins, ...prerequisites] };

    const firewalls = createFirewalls(plan, ground, opts);
    const bastion = createBastion(opts);
    const forSsh = bastion
        ? [...firewalls["any-node"].allow(SSH, bastion.firewall), bastion.machine.setup]
        : firewalls["any-node"].allow(SSH, ...allowedCidrs);

    const name = `${plan.name}-api`;
    const endpoint =
        api.loadBalancer === "none"
            ? createVirtualIp(name, firewalls["control-plane"], ground, opts)
            : createOctaviaEndpoint(name, ground, opts);
    const host = api.private ? endpoint.address : ground.createFloatingIp(name, endpoint.portId, opts).address;

    const serverGroups = new Map<string, pulumi.Output<string>>();
    function serverGroupOf({
        role,
        group,
        ordinal,
    }: Pick<NodeRequest, "role" | "group" | "ordinal">): pulumi.Output<string> | undefined {
        const policy = role === "control-plane" ? antiAffinity.controlPlane : antiAffinity.pools;
        if (policy === "none") return undefined;
        const shard = role === "control-plane" ? 1 : Math.ceil(ordinal / SERVER_GROUP_SIZE);
        const key = `${plan.name}-${group}.${shard}`;
        if (!serverGroups.has(key)) serverGroups.set(key, createServerGroup(key, policy === "hard", ground, opts).id);
        return serverGroups.get(key);
    }

    function serverGroupsOf(group: string, size: number): pulumi.Output<string>[] {
        const firsts = Array.from({ length: Math.ceil(size / SERVER_GROUP_SIZE) }, (_, i) => i * SERVER_GROUP_SIZE + 1);
        return firsts.flatMap((ordinal) => serverGroupOf({ role: "worker", group, ordinal }) ?? []);
    }

    const premises = {
        plan,
        ground,
        owner: { name: plan.name, id },
        firewalls: [firewalls["any-node"], firewalls.worker],
        credentials,
        serverGroupsOf,
    };
    const sweeper = createSweeper(premises, parent);

    function createMachine(machine: string, request: NodeRequest, machineOpts: ChildOptions): ProvisionedMachine {
        const { role, group, slot } = request;
        const isControlPlane = role === "control-plane";
        const placement = {
            path: isControlPlane ? ["controlPlane"] : ["pools", group],
            firewalls: [firewalls["any-node"], firewalls[role]],
            zone:
                availabilityZones[0] &&
                slot.apply((index) => availabilityZones[index % availabilityZones.length] as string),
            serverGroupId: serverGroupOf(request),
            sharedAddress: isControlPlane && endpoint.controlPlaneSetup ? endpoint.address : undefined,
        };
        const after = { ...machineOpts, dependsOn: [...(machineOpts.dependsOn ?? []), sweeper] };
        const { id: serverId, address } = createServer(
            machine,
            { ...request, ...placement },
            ground,
            isControlPlane ? after : machineOpts,
        );
        // Workers join after the control planes, so they need not list every rule again in their state.
        const forCluster = isControlPlane
            ? [
                  ...endpoint.admit(machine, address, machineOpts),
                  ...Object.values(firewalls).flatMap(({ rules }) => rules),
              ]
            : [];
        return {
            id: serverId,
            address,
            providerId: serverId.apply((uuid) => `openstack:///${uuid}`),
            ssh: { host: address, port: 22, bastion: bastion?.machine.ssh },
            reachableAfter: [...forSsh, ...forCluster],
        };
    }

    return {
        endpoint: { host, internalHost: endpoint.address, port: API_PORT },
        controlPlaneSetup: endpoint.controlPlaneSetup,
        hasCloudController: cloudController.enabled,
        mtu: ground.mtu,
        createMachine,
        createElasticSite: () => createElasticSite(premises),
        ...addons,
    };
}

type Firewalls = Record<"any-node" | "control-plane" | "worker", Firewall>;

function createFirewalls({ name, traffic }: ClusterPlan, ground: Ground, opts: ChildOptions): Firewalls {
    const { nodeCidr, allowedCidrs } = ground.spec;
    const firewalls = {
        "any-node": new Firewall(`${name}-nodes`, ground, opts),
        "control-plane": new Firewall(`${name}-control-planes`, ground, opts),
        worker: new Firewall(`${name}-workers`, ground, opts),
    };
    for (const rule of traffic) firewalls[rule.to].allow(rule, firewalls[rule.from]);
    // Load balancers call from addresses of their own on the subnet.
    firewalls["control-plane"].allow({ protocol: "tcp", ports: [API_PORT, API_PORT] }, nodeCidr, ...allowedCidrs);
    for (const protocol of ["tcp", "udp"]) firewalls["any-node"].allow({ protocol, ports: NODE_PORTS }, nodeCidr);
    return firewalls;
}
