import * as pulumi from "@pulumi/pulumi";
import { type DeepInput, DynamicResource } from "../engine/dynamic-resource";
import type { BackupSettings, ControlPlaneRole } from "../node/control-plane-jobs";
import { secretsIn } from "../schema/secrets";
import type { Foundation } from "./foundation";
import {
    awaitReady,
    type ClusterNode,
    createMember,
    createNodes,
    createRoster,
    type Group,
    type MemberInputs,
    memberInputs,
} from "./group";
import type { BootstrapInputs } from "./lifecycle/bootstrap";
import type { QuorumInputs } from "./lifecycle/quorum";
import type { RestoreSource } from "./lifecycle/restore";
import { CONTROL_PLANE } from "./spec/group";

const DEFAULT_FAILOVER_SECONDS = 20;

/** The nodes that run the API and etcd. A `Cluster` makes its own; see `cluster.controlPlane`. */
export class ControlPlane extends pulumi.ComponentResource {
    readonly nodes: ClusterNode[];
    /** Done when the cluster has been initialised. */
    readonly bootstrap: pulumi.CustomResource;
    /** Done when every control plane has joined and has its latest settings. */
    readonly members: pulumi.CustomResource[] = [];
    readonly #group: Group;
    readonly #quorum: pulumi.CustomResource;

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
        const roster = createRoster(plan.name, group);
        this.nodes = createNodes(group, roster);

        const controlPlane = roleOf(foundation);
        const secrets = secretsIn([spec.controlPlane, spec.nodes.kubelet]);
        const peers = this.nodes.map((node) => node.name);
        const restore = spec.controlPlane.restore as RestoreSource | undefined;
        const inputsOf = (node: ClusterNode): MemberInputs & { controlPlane: typeof controlPlane } => ({
            ...memberInputs(group, node),
            controlPlane,
            secrets,
            peers,
        });

        const first = this.nodes[0] as ClusterNode;
        this.bootstrap = new DynamicResource<BootstrapInputs>(
            "Bootstrap",
            plan.name,
            {
                first: inputsOf(first),
                identity: pki.digest,
                endpoint: foundation.internalEndpoint,
                kubernetesVersion: spec.kubernetesVersion,
                restore,
            },
            { parent: this, dependsOn: [first.machine.setup, roster] },
        );
        // Each waits for the one before, since etcd takes one new member, and survives one restart, at a time.
        for (const node of this.nodes) {
            this.members.push(createMember(group, node, inputsOf(node), [this.members.at(-1) ?? this.bootstrap]));
        }
        const seats = this.nodes.map(({ name, address, machine }) => [
            machine.hostname,
            { name, address, machineId: machine.provisioned.id, ssh: machine.ssh },
        ]);
        this.#quorum = new DynamicResource<QuorumInputs>(
            "Quorum",
            plan.name,
            {
                revision: roster.output("revision"),
                seats: Object.fromEntries(seats),
                common: inputsOf(first),
                restore: JSON.stringify(restore),
            },
            { parent: this, dependsOn: this.members },
        );
        this.registerOutputs();
    }

    /** What is done when the control planes are Ready, which takes the add-ons that `after` names. */
    awaitReady(after: pulumi.Resource[]): pulumi.Resource[] {
        // A node that the quorum misses will never be Ready, and waiting for it would hold back that error.
        return awaitReady(this.#group, this.nodes, [...this.members, this.#quorum, ...after]);
    }
}

function roleOf(foundation: Foundation): DeepInput<ControlPlaneRole> {
    const { spec, plan, pki, site, infrastructure, internalEndpoint } = foundation;
    const { apiServer, controllerManager, scheduler, etcd } = spec.controlPlane;
    const { podCidr, serviceCidr, dnsDomain } = spec.network;
    const { ca, etcdCa, frontProxyCa, serviceAccount, encryptionKey } = pki;
    return {
        identity: { ca, etcdCa, frontProxyCa, serviceAccount, encryptionKey },
        backup: backupOf(foundation),
        settings: {
            clusterName: plan.name,
            kubernetesVersion: plan.kubernetesVersion,
            endpoint: internalEndpoint,
            failoverSeconds: site.endpoint.failoverSeconds ?? DEFAULT_FAILOVER_SECONDS,
            network: { podCidr, serviceCidr, dnsDomain, allocatePodCidrs: plan.cni !== "native" },
            hasCloudController: site.hasCloudController,
            apiServer: { ...apiServer, names: [site.endpoint.host, ...apiServer.names] },
            controllerManager,
            scheduler,
            etcd: { ...etcd, version: etcd.version ?? infrastructure.traits.etcdVersion },
        },
    };
}

function backupOf({ spec, plan, guard }: Foundation): DeepInput<BackupSettings> {
    const { s3, ...schedule } = spec.controlPlane.backup;
    // The ID keeps two clusters of one name from pruning or restoring each other's backups.
    const folder = pulumi.interpolate`${plan.name}-${guard.id}/`;
    return { ...schedule, s3: s3 && { ...s3, folder, secretAccessKey: pulumi.secret(s3.secretAccessKey) } };
}
