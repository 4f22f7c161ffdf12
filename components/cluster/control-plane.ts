import * as pulumi from "@pulumi/pulumi";
import { type DeepInput, DynamicResource } from "../engine/dynamic-resource";
import type { ControlPlaneRole } from "../node/kubeadm-jobs";
import { secretsIn } from "../schema/secrets";
import type { Foundation } from "./foundation";
import {
    awaitReady,
    type ClusterNode,
    createMember,
    createNodes,
    type Group,
    type MemberInputs,
    memberInputs,
} from "./group";
import type { BootstrapInputs } from "./lifecycle/bootstrap";
import { CONTROL_PLANE } from "./spec/group";

/** The nodes that run the API and etcd. A `Cluster` makes its own; see `cluster.controlPlane`. */
export class ControlPlane extends pulumi.ComponentResource {
    readonly nodes: ClusterNode[];
    /** Done when the cluster has been initialised. */
    readonly bootstrap: pulumi.CustomResource;
    /** Done when every control plane has joined and has its latest settings. */
    readonly members: pulumi.CustomResource[] = [];
    readonly #group: Group;

    constructor(name: string, foundation: Foundation, opts?: pulumi.ComponentResourceOptions) {
        super("kubeadm:index:ControlPlane", name, {}, opts);
        const { spec, plan, pki } = foundation;
        const group: Group = {
            name: CONTROL_PLANE,
            role: "control-plane",
            spec: spec.controlPlane,
            foundation,
            parent: this,
        };
        this.#group = group;
        this.nodes = createNodes(group);

        const controlPlane = roleOf(foundation);
        const secrets = secretsIn([spec.controlPlane, spec.nodes.kubelet]);
        const inputsOf = (node: ClusterNode): MemberInputs & { controlPlane: typeof controlPlane } => ({
            ...memberInputs(group, node),
            controlPlane,
            secrets,
        });

        const first = this.nodes[0] as ClusterNode;
        this.bootstrap = new DynamicResource<BootstrapInputs>(
            "Bootstrap",
            plan.name,
            { first: inputsOf(first), identity: pki.digest, endpoint: foundation.internalEndpoint },
            { parent: this, dependsOn: [first.machine.setup] },
        );
        // Each waits for the one before, since etcd takes one new member, and survives one restart, at a time.
        for (const node of this.nodes) {
            this.members.push(createMember(group, node, inputsOf(node), [this.members.at(-1) ?? this.bootstrap]));
        }
        this.registerOutputs();
    }

    /** What is done when the control planes are Ready, which takes the add-ons that `after` names. */
    awaitReady(after: pulumi.Resource[]): pulumi.Resource[] {
        return awaitReady(this.#group, this.nodes, [...this.members, ...after]);
    }
}

function roleOf({ spec, plan, pki, site, infrastructure, internalEndpoint }: Foundation): DeepInput<ControlPlaneRole> {
    const { apiServer, controllerManager, scheduler, etcd } = spec.controlPlane;
    const { podCidr, serviceCidr, dnsDomain } = spec.network;
    const { ca, etcdCa, frontProxyCa, serviceAccount, encryptionKey } = pki;
    return {
        identity: { ca, etcdCa, frontProxyCa, serviceAccount, encryptionKey },
        settings: {
            clusterName: plan.name,
            kubernetesVersion: plan.kubernetesVersion,
            endpoint: internalEndpoint,
            network: { podCidr, serviceCidr, dnsDomain, allocatePodCidrs: plan.cni !== "native" },
            hasCloudController: site.hasCloudController,
            apiServer: { ...apiServer, names: [site.endpoint.host, ...apiServer.names] },
            controllerManager,
            scheduler,
            etcd: { ...etcd, version: etcd.version ?? infrastructure.traits.etcdVersion },
        },
    };
}
