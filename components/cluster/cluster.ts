import { setImmediate } from "node:timers/promises";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { TasCertificates } from "../addons/tas/certificates";
import { tasOf, withTasExtender } from "../addons/tas/in-cluster";
import { TelemetryAwareScheduling } from "../addons/tas/tas";
import { createMetricsServer } from "../addons/metrics-server";
import { hasChart } from "../addons/network/charts";
import { createPodNetwork } from "../addons/network/pod-network";
import { DynamicResource } from "../engine/dynamic-resource";
import type { AddonOptions, GroupPlan } from "../infrastructure/infrastructure";
import { kubeconfig } from "../kubernetes/kubeconfig";
import { InvalidArgumentsError, type Problem } from "../schema/problems";
import { ControlPlane } from "./control-plane";
import { type ElasticGround, layElasticGround } from "./elastic/ground";
import { type Foundation, layFoundation } from "./foundation";
import type { ClusterNode } from "./group";
import type { TeardownInputs } from "./lifecycle/teardown";
import { NodePool } from "./node-pool";
import { CONTROL_PLANE, type PoolSpec } from "./spec/group";
import { groupPlan, planProblems } from "./spec/plan";
import { type ClusterArgs, validateCluster } from "./spec/validate";

/** A kubeadm cluster: its identity, its control plane and its pools of workers. */
export class Cluster extends pulumi.ComponentResource {
    /** Unique, and the same for the cluster's whole life. */
    readonly id: pulumi.Output<string>;
    /** The admin's kubeconfig. A secret. */
    readonly kubeconfig: pulumi.Output<string>;
    /** The URL of the API. */
    readonly endpoint: pulumi.Output<string>;
    readonly controlPlaneAddresses: pulumi.Output<string[]>;
    /** The cluster's certificate authority, as PEM. */
    readonly caCertificate: pulumi.Output<string>;
    /** The certificate in `kubeconfig`, as PEM. */
    readonly adminCertificate: pulumi.Output<string>;
    /** The key in `kubeconfig`, as PEM. A secret. */
    readonly adminKey: pulumi.Output<string>;
    /** The control planes, then the nodes of `pools`. */
    readonly nodes: ClusterNode[];
    readonly controlPlane: ControlPlane;
    readonly pools: Record<string, NodePool>;
    /** There if the option of the same name is on. */
    readonly telemetryAwareScheduling?: TelemetryAwareScheduling;
    /** Done when all of `nodes` are Ready. */
    readonly ready: pulumi.Resource[];
    /** What its parts and add-ons are built on. */
    readonly foundation: Foundation;
    /** The add-ons without which no node becomes Ready. */
    readonly nodeAddons: pulumi.Resource[];
    /** Done when the workers that have a `count`, of the pools made so far, follow the stack. */
    readonly staticWorkers: pulumi.Resource[] = [];
    readonly #pools = new Set<string>();
    readonly #groups: GroupPlan[];
    #elasticGround?: ElasticGround;
    #provider?: k8s.Provider;
    #earlyProvider?: k8s.Provider;
    readonly #parts: pulumi.Resource[] = [this];

    constructor(name: string, args: ClusterArgs, opts?: pulumi.ComponentResourceOptions) {
        const { spec, plan } = validateCluster(name, args);
        super("kubeadm:index:Cluster", name, {}, opts);
        const child = { parent: this };
        this.#groups = [...plan.groups];
        const tas = tasOf(spec);
        const certificates = tas && new TasCertificates(`${name}-tas`, child);
        this.foundation = layFoundation(withTasExtender(spec, certificates), plan, args.infrastructure, this);

        this.controlPlane = new ControlPlane(`${name}-${CONTROL_PLANE}`, this.foundation, child);
        this.nodeAddons = this.createNodeAddons();
        const elasticLast = Object.entries(spec.pools).sort(
            ([, a], [, b]) => Number(!!a.autoscale) - Number(!!b.autoscale),
        );
        this.pools = Object.fromEntries(
            elasticLast.map(([pool, poolSpec]) => [
                pool,
                new NodePool(`${name}-${pool}`, { ...poolSpec, cluster: this, name: pool }, child),
            ]),
        );
        const pools = Object.values(this.pools);
        this.nodes = [this.controlPlane, ...pools].flatMap((group) => group.nodes);
        this.ready = [...this.controlPlane.awaitReady(this.nodeAddons), ...pools.flatMap((pool) => pool.ready)];

        const { api, pki, guard, site } = this.foundation;
        const addons = site.createAddons?.(this.addonOptions(this.provider, this.ready)) ?? [];
        this.createTeardown(name, addons);
        this.telemetryAwareScheduling =
            tas &&
            new TelemetryAwareScheduling(
                `${name}-tas`,
                { ...tas, certificates, kubernetesVersion: spec.kubernetesVersion },
                this.addonOptions(this.provider, this.ready),
            );
        createMetricsServer(this.foundation, () => this.addonOptions(this.provider, this.ready));
        this.createProtection(name);

        this.id = guard.id;
        this.endpoint = api.server;
        this.controlPlaneAddresses = pulumi.all(this.controlPlane.nodes.map((node) => node.address));
        this.caCertificate = api.caCertificate;
        this.adminCertificate = pki.admin.certificate;
        this.adminKey = pulumi.secret(pki.admin.key);
        this.kubeconfig = this.kubeconfigFor({ ...api, ...pki.admin });
        this.registerOutputs({ endpoint: this.endpoint });
    }

    /** For resources in this cluster. They wait until its nodes are Ready. It is made when it is first read. */
    get provider(): k8s.Provider {
        // Its plugin takes a second to start, in every run.
        return (this.#provider ??= this.providerAfter(this.foundation.plan.name, this.ready));
    }

    /** Called by each `NodePool`. Throws if the cluster has no place for it. */
    admitPool(subject: string, name: string, spec: PoolSpec): void {
        const { plan, infrastructure } = this.foundation;
        const problems: Problem[] = this.#pools.has(name)
            ? [{ path: ["name"], message: `the cluster already has a pool named ${name}` }]
            : [];
        this.#pools.add(name);
        if (!Object.hasOwn(this.foundation.spec.pools, name)) {
            this.#groups.push(groupPlan(name, spec));
            problems.push(...planProblems({ ...plan, groups: this.#groups }, infrastructure));
        }
        if (problems.length > 0) throw new InvalidArgumentsError(subject, problems);
    }

    /** Called by each `NodePool` that has `autoscale`. */
    elasticGround(): ElasticGround {
        const { foundation, controlPlane, nodeAddons } = this;
        return (this.#elasticGround ??= layElasticGround(foundation, controlPlane, this.earlyOptions(nodeAddons)));
    }

    /** Called by what is made outside the cluster but belongs to it, so that `protect` spares that too. */
    include(part: pulumi.Resource): void {
        this.#parts.push(part);
    }

    /** As the guard's child it is protected when the guard is, and nothing that waits for the cluster waits for it. */
    private createProtection(name: string): void {
        const { guard, spec, infrastructure } = this.foundation;
        if (pulumi.Resource.isInstance(infrastructure)) this.include(infrastructure);
        // By then the program has made its own pools and releases.
        const dependsOn = spec.protect ? setImmediate(this.#parts) : [];
        new DynamicResource("Protection", name, {}, { parent: guard, dependsOn });
    }

    private createNodeAddons(): pulumi.Resource[] {
        const { site, plan } = this.foundation;
        if (!site.createNodeAddons && !hasChart(plan.cni)) return [];
        const opts = this.earlyOptions();
        const podNetwork = hasChart(plan.cni) ? [createPodNetwork(plan.cni, this.foundation, opts)] : [];
        return [...podNetwork, ...(site.createNodeAddons?.(opts) ?? [])];
    }

    /** A destroy deletes it before all that it depends on, so the controllers still run when it calls on them. */
    private createTeardown(name: string, addons: pulumi.Resource[]): void {
        const { site, api, spec } = this.foundation;
        if (!site.teardown) return;
        // Only volumes need the workers. Without them, removing one with `--target-dependents` is no destroy.
        const forVolumes = site.teardown.deleteVolumes ? [...this.ready, ...addons] : [];
        const dependsOn = [...this.controlPlane.members, ...this.nodeAddons, ...forVolumes];
        const opts = { parent: this, dependsOn, ...(spec.protect && { protect: true }) };
        new DynamicResource<TeardownInputs>("Teardown", name, { api, ...site.teardown }, opts);
    }

    /** For add-ons that bring nodes, or their readiness, which `provider` waits for. */
    private earlyOptions(after: pulumi.Resource[] = []): AddonOptions {
        const { members } = this.controlPlane;
        this.#earlyProvider ??= this.providerAfter(`${this.foundation.plan.name}-early`, members);
        return this.addonOptions(this.#earlyProvider, [...members, ...after]);
    }

    private addonOptions(provider: k8s.Provider, dependsOn: pulumi.Resource[]): AddonOptions {
        return { parent: this, providers: [provider], deletedWith: this.foundation.guard, dependsOn };
    }

    private providerAfter(name: string, dependsOn: pulumi.Resource[]): k8s.Provider {
        const { api, guard, plan } = this.foundation;
        return new k8s.Provider(
            name,
            { kubeconfig: this.kubeconfigFor(api), context: plan.name, clusterIdentifier: guard.id },
            { parent: this, dependsOn },
        );
    }

    /** Unknown until the cluster has been initialised, so that no preview calls an API that is not there yet. */
    private kubeconfigFor(access: Foundation["api"]): pulumi.Output<string> {
        const parts = { ...access, name: this.foundation.plan.name, initialised: this.controlPlane.bootstrap.id };
        return pulumi.secret(parts).apply(kubeconfig);
    }
}
