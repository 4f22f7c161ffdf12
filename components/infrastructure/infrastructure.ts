import type * as k8s from "@pulumi/kubernetes";
import type * as pulumi from "@pulumi/pulumi";
import type { DeepInput } from "../engine/dynamic-resource";
import type { MachineSpec } from "../machine/spec";
import type { Credentials, SshLogin } from "../remote/target";
import type { Problem } from "../schema/problems";
import type { ElasticBounds, ElasticSite } from "./elastic";

/** A place for machines. It gives a cluster an API endpoint, machines and add-ons, and knows nothing of kubeadm. */
export interface Infrastructure {
    /** All that is wrong with its own arguments. Nothing else may be used unless this is empty. */
    readonly problems: Problem[];
    readonly traits: InfrastructureTraits;
    /** Why it cannot hold this cluster. Paths start at the cluster's arguments. Creates nothing. */
    checkCluster(plan: ClusterPlan): Problem[];
    /** Makes what the machines of one cluster share: endpoint, firewall, roles. `id` is unique and never changes. */
    createSite(plan: ClusterPlan, id: pulumi.Output<string>, opts: ChildOptions): ClusterSite;
    /** Makes a machine that belongs to no cluster. */
    createMachine(name: string, request: MachineRequest, opts: ChildOptions): ProvisionedMachine;
}

/** To be given to every resource made for the request. */
export interface ChildOptions {
    parent: pulumi.Resource;
    dependsOn?: pulumi.Resource[];
}

export interface InfrastructureTraits {
    /** The machines' address ranges, each under the path of the argument that sets it. */
    nodeCidrs: Record<string, string>;
    /** The pod network of a cluster that names none. */
    defaultCni: Cni;
    /** Its machines cannot pull images, so optional add-ons are off unless asked for. @default false */
    offline?: boolean;
    /** The etcd image tag to use where the default one cannot be pulled. */
    etcdVersion?: string;
    /** Whether its sites have `createElasticSite`. @default false */
    hasElasticGroups?: boolean;
    /** The most user-data that a machine takes, before base64. @default no limit */
    maxUserDataBytes?: number;
    /** Whether its machines exist already. They then get no user-data, and each brings its own `login`. */
    machinesExist?: boolean;
}

/** `native` means that the infrastructure routes pod traffic itself. */
export type Cni = "cilium" | "calico" | "flannel" | "native" | "none";

export type Role = "control-plane" | "worker";

export interface ClusterPlan {
    name: string;
    kubernetesVersion: string;
    podCidr: string;
    serviceCidr: string;
    cni: Cni;
    /** The control plane, then each pool. */
    groups: GroupPlan[];
    /** What the firewall must let the machines send each other. */
    traffic: TrafficRule[];
}

export interface TrafficRule {
    protocol: "tcp" | "udp" | "icmp";
    /** The first and the last. */
    ports?: [number, number];
    from: Role | "any-node";
    to: Role | "any-node";
    purpose: string;
}

export interface GroupPlan {
    /** Where its arguments are, such as `["pools", "general"]`. */
    path: string[];
    role: Role;
    hostnames: string[];
    /** Set for an elastic pool, which has no `hostnames`. */
    autoscale?: ElasticBounds;
    size?: pulumi.Input<string>;
    image?: pulumi.Input<string>;
}

export interface ClusterSite {
    /** A load balancer or virtual address that passes TCP on to port 6443 of the control planes. */
    endpoint: {
        /** As the operator reaches it. */
        host: pulumi.Input<string>;
        /** As the machines reach it. */
        internalHost: pulumi.Input<string>;
        port: number;
        /** How long it takes to drop a control plane whose /readyz fails, up to 25. @default 20 */
        failoverSeconds?: number;
    };
    /** Whether a cloud controller initialises the nodes. */
    hasCloudController: boolean;
    /** The MTU of the machines' network. @default what each machine's interface has */
    mtu?: pulumi.Input<number>;
    /**
     * Has a destroy first remove the load balancers of Services, and list or delete this CSI driver's volumes.
     * Give it always or never: dropping it from a living cluster counts as a destroy.
     */
    teardown?: { volumeDriver: string; deleteVolumes: boolean };
    /** What each control plane needs to serve the endpoint. It comes before the user's own. */
    controlPlaneSetup?: Pick<MachineSpec, "packages" | "files" | "commands">;
    createMachine(name: string, request: NodeRequest, opts: ChildOptions): ProvisionedMachine;
    /** Called once, for the first pool that has `autoscale`. */
    createElasticSite?(opts: ChildOptions): ElasticSite;
    /** What nodes need to become Ready, such as a cloud controller. It must run on nodes that are not. */
    createNodeAddons?(opts: AddonOptions): pulumi.Resource[];
    /** What can wait for Ready nodes, such as a storage driver. */
    createAddons?(opts: AddonOptions): pulumi.Resource[];
}

/** To be given to every add-on. They put it in the right cluster, and spare a destroy from deleting it. */
export interface AddonOptions {
    parent: pulumi.Resource;
    providers: [k8s.Provider];
    deletedWith: pulumi.Resource;
    dependsOn: pulumi.Resource[];
}

export interface MachineRequest {
    hostname: string;
    size?: pulumi.Input<string>;
    image?: pulumi.Input<string>;
    /** cloud-config, as a secret. A later change to it, the size or the image must leave the machine alone. */
    userData: pulumi.Output<string>;
}

export interface NodeRequest extends MachineRequest {
    role: Role;
    /** The name of its pool, or `control-plane`. */
    group: string;
    /** The number in its name, from 1. It never changes. */
    ordinal: number;
    /** From 0, to pick a zone by when the machine is made. A node inherits that of the one it replaces. */
    slot: pulumi.Output<number>;
}

export interface ProvisionedMachine {
    /** Changes whenever the machine, or its disk, is a new one. */
    id: pulumi.Output<string>;
    /** The address at which the other machines reach it. */
    address: pulumi.Output<string>;
    ssh: { host: pulumi.Input<string>; port: pulumi.Input<number>; bastion?: DeepInput<SshLogin> };
    /** The account and the pinned host key of a machine that exists already. */
    login?: { [K in keyof Credentials]: pulumi.Input<Credentials[K]> };
    /** What must exist before it is dialled: firewall rules, its place in the load balancer. */
    reachableAfter: pulumi.Resource[];
    /** How a cloud controller knows it. */
    providerId?: pulumi.Input<string>;
    /** The name of its Node, where the cloud dictates one. */
    nodeName?: pulumi.Input<string>;
    /** Its CNI configuration list, as JSON, when the pod network is `native`. */
    cniConfig?: pulumi.Input<string>;
}
