import * as pulumi from "@pulumi/pulumi";
import { type DeepInput, DynamicResource } from "../engine/dynamic-resource";
import { withoutStackTraces } from "../engine/without-stack-traces";
import type { Role } from "../infrastructure/infrastructure";
import { CONTROL_PLANE_LABEL } from "../kubernetes/control-planes";
import { NAME_LABEL, POOL_LABEL } from "../kubernetes/objects";
import { Machine } from "../machine/machine";
import type { MachineSpec } from "../machine/spec";
import type { RuntimeSettings } from "../node/runtime-job";
import { secretsIn } from "../schema/secrets";
import type { Foundation } from "./foundation";
import type { NodeInputs } from "./lifecycle/node";
import type { ReadinessInputs } from "./lifecycle/readiness";
import type { RosterInputs, RosterOutputs } from "./lifecycle/roster";
import { type GroupSpec, hostnameOf, ordinalsOf } from "./spec/group";

/** The control plane or a pool. */
export interface Group {
    name: string;
    role: Role;
    spec: GroupSpec;
    foundation: Foundation;
    parent: pulumi.Resource;
}

export interface ClusterNode {
    /** The name of its Node. */
    name: pulumi.Output<string>;
    /** The name of its pool, or `control-plane`. */
    pool: string;
    role: Role;
    /** The address at which the other nodes reach it. */
    address: pulumi.Output<string>;
    machine: Machine;
}

export type MemberInputs = { [K in keyof NodeInputs]: DeepInput<NodeInputs[K]> };

export type Roster = DynamicResource<RosterInputs, RosterOutputs>;

export function createRoster(resourceName: string, { name, spec, foundation, parent }: Group): Roster {
    const hostnames = ordinalsOf(name, spec).map((ordinal) => hostnameOf(name, ordinal));
    const opts = { parent, dependsOn: [foundation.guard] };
    return new DynamicResource("Roster", resourceName, { hostnames }, opts, ["revision", "slots"]);
}

/** Starts the group's machines. None waits for another, so they install while the control plane starts. */
export function createNodes(group: Group, roster: Roster): ClusterNode[] {
    const { name: pool, role, foundation, parent } = group;
    const { infrastructure, site, guard, managementKey, plan } = foundation;
    const settings = machineSettings(group);
    const setup = { clusterId: guard.id, runtime: runtimeSettings(group) };

    return ordinalsOf(pool, group.spec).map((ordinal) => {
        const hostname = hostnameOf(pool, ordinal);
        // Under Pulumi's mocks there are none.
        const slot = roster.output("slots").apply((slots) => slots?.[hostname] ?? ordinal - 1);
        const machine = withoutStackTraces(
            () =>
                new Machine(
                    `${plan.name}-${hostname}`,
                    {
                        ...settings,
                        infrastructure,
                        hostname,
                        node: {
                            managementKey,
                            setup,
                            provision: (name, request, opts) =>
                                site.createMachine(
                                    name,
                                    { ...request, role, group: pool, ordinal, slot },
                                    { ...opts, dependsOn: [guard] },
                                ),
                        },
                    },
                    { parent },
                ),
        );
        return {
            name: pulumi.output(machine.provisioned.nodeName ?? hostname),
            pool,
            role,
            address: machine.address,
            machine,
        };
    });
}

export function machineSettings({ role, spec, foundation }: Group): Omit<MachineSpec, "hostname"> {
    const { nodes, network } = foundation.spec;
    const own = role === "control-plane" ? foundation.site.controlPlaneSetup : undefined;
    const inCluster = [
        foundation.site.endpoint.internalHost,
        ...Object.values(foundation.infrastructure.traits.nodeCidrs),
        network.podCidr,
        network.serviceCidr,
        ".svc",
        `.${network.dnsDomain}`,
        ...nodes.metadataAddresses,
    ];
    return {
        size: spec.size,
        image: spec.image,
        adminUser: nodes.adminUser,
        packages: [...(own?.packages ?? []), ...nodes.packages, ...spec.packages],
        files: { ...own?.files, ...nodes.files, ...spec.files },
        commands: [...(own?.commands ?? []), ...nodes.commands, ...spec.commands],
        caCertificates: nodes.caCertificates,
        proxy: nodes.proxy && { url: nodes.proxy.url, noProxy: [...nodes.proxy.noProxy, ...inCluster] },
    };
}

export function runtimeSettings({ role, foundation }: Group): DeepInput<RuntimeSettings> {
    const { kubernetesVersion, nodes } = foundation.spec;
    const { versions, mirrors, metadataAddresses } = nodes;
    const helm = role === "control-plane" && foundation.spec.controlPlane.helmClient;
    const blockedFromPods = role === "worker" ? metadataAddresses : [];
    return { kubernetesVersion, versions, mirrors, blockedFromPods, ...(helm && { helmVersion: helm.version }) };
}

export function memberInputs(
    { name: group, role, spec, foundation }: Group,
    { name, address, machine }: ClusterNode,
): MemberInputs {
    const { id, providerId, cniConfig, nodeName } = machine.provisioned;
    const kubelet = { ...foundation.spec.nodes.kubelet, ...spec.kubelet };
    const roleLabels = role === "control-plane" && { [CONTROL_PLANE_LABEL]: "" };
    return {
        name,
        address,
        machineId: id,
        providerId,
        cniConfig,
        ssh: machine.ssh,
        api: foundation.api,
        internalServer: pulumi.interpolate`https://${foundation.internalEndpoint}`,
        kubernetesVersion: foundation.spec.kubernetesVersion,
        hasCloudController: foundation.site.hasCloudController,
        labels: {
            ...spec.labels,
            ...roleLabels,
            [POOL_LABEL]: group,
            ...(nodeName && { [NAME_LABEL]: machine.hostname }),
        },
        taints: spec.taints,
        kubelet,
        reboot: spec.reboot,
        rollout: { group, maxUnavailable: spec.maxUnavailable ?? 1, drainTimeoutSeconds: spec.drainTimeoutSeconds },
        secrets: secretsIn(kubelet),
    };
}

/** Joins a node. When the whole cluster goes, nothing is drained. */
export function createMember(
    { foundation }: Group,
    { machine }: ClusterNode,
    inputs: MemberInputs,
    after: pulumi.Resource[],
): pulumi.CustomResource {
    return withoutStackTraces(
        () =>
            new DynamicResource<NodeInputs>("Member", `${foundation.plan.name}-${machine.hostname}`, inputs, {
                parent: machine,
                dependsOn: [machine.setup, ...after],
                deletedWith: foundation.guard,
            }),
    );
}

/** What is done when the group's nodes are Ready. Without a pod network they never are, so joining must do. */
export function awaitReady(
    { name, foundation, parent }: Group,
    nodes: ClusterNode[],
    after: pulumi.Resource[],
): pulumi.Resource[] {
    if (foundation.plan.cni === "none") return after;
    const entries = nodes.map((node) => [
        node.machine.hostname,
        { name: node.name, machineId: node.machine.provisioned.id },
    ]);
    const inputs = { api: foundation.api, nodes: Object.fromEntries(entries) };
    return [
        new DynamicResource<ReadinessInputs>("Readiness", `${foundation.plan.name}-${name}`, inputs, {
            parent,
            dependsOn: after,
        }),
    ];
}
