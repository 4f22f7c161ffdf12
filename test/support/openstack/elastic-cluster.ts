import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { waitFor } from "../../../components/engine/wait";
import { ETCD_VERSION, runOnHost } from "../../../components/infrastructure/local/hosts";
import { hostDaemon } from "../../../components/infrastructure/local/hosts/records";
import { isReady, POOL_LABEL } from "../../../components/kubernetes/objects";
import { AUTOSCALER, autoscalerImage, AutoscalerStandIn } from "../autoscaler";
import { type Kubectl, webServer } from "../kubectl";
import { nodeImage } from "../node-image";
import { Project } from "../project";
import { Cloud, type Tenant } from "./cloud";
import { DataPlane } from "./data-plane";
import { Gateway } from "./gateway";
import { ScalerClient } from "./scaler-client";

const VERSION = "1.34.3";
const SECONDS = 480;
export const ACCOUNT = "system:serviceaccount:kube-system:cluster-autoscaler";

/** The pool `base` is added from outside the cluster. */
const PROGRAM = `
    const { Cluster, NodePool } = require("pulumi-kubeadm");
    const { OpenStackInfrastructure } = require("pulumi-kubeadm/openstack");
    const { openstack, pools: { base, ...pools }, ...args } = require("./stack.json");
    const cluster = new Cluster("test", { ...args, pools, infrastructure: new OpenStackInfrastructure("test", openstack) });
    if (base) new NodePool("test-base", { ...base, cluster, name: "base" });
    exports.kubeconfig = cluster.kubeconfig;`;

/** Polls slowly, since each look costs the services time. */
export function eventually<T>(what: string, check: () => Promise<T>) {
    return waitFor(what, SECONDS, () =>
        check().catch((error) => new Promise<never>((_, reject) => setTimeout(reject, 2500, error))),
    );
}

/** The smallest cluster whose pools can scale, and the ways to look at it. Its scaler calls through a `Gateway`. */
export class ElasticCluster {
    cloud: Cloud;
    tenant: Tenant;
    project: Project;
    plane: DataPlane;
    gateway: Gateway;
    kubectl: Kubectl;
    scaler: ScalerClient;
    stack;
    /** The codes of those that the autoscaler's stand-in has been told of. */
    readonly failures: string[] = [];
    #standIns: AutoscalerStandIn[] = [];

    async start(pools: object) {
        [this.cloud, this.project] = await Promise.all([Cloud.start(), Project.create(PROGRAM)]);
        const { cloud, project } = this;
        this.tenant = await cloud.addTenant();
        Object.assign(project.env, this.tenant.env);
        this.stack = { ...stackOf(project), pools };
        this.gateway = await new Gateway().start();
        this.plane = await new DataPlane(cloud, this.tenant, {
            imageArchives: [await nodeImage(project), await autoscalerImage(project)],
            onBoot: async (host) => host.hostname.includes("control-plane") && this.gateway.divert(host),
        }).start();
    }

    async stop() {
        await this.stopStandIns();
        this.gateway?.stop();
        await this.plane?.stop();
        await this.cloud?.stop();
        rmSync(this.project.folder, { recursive: true });
    }

    stopStandIns() {
        return Promise.all(this.#standIns.map((standIn) => standIn.stop()));
    }

    refusal(changes: object) {
        this.project.write("stack.json", JSON.stringify({ ...this.stack, ...changes }));
        return this.project.failure("preview");
    }

    async up() {
        this.project.write("stack.json", JSON.stringify(this.stack));
        const changes = await this.project.up();
        this.kubectl ??= await this.project.kubectl();
        await this.linkToSocket();
        this.scaler ??= new ScalerClient(this.project.path("socket"));
        if (!AUTOSCALER && this.#standIns.length === 0) {
            this.#standIns = Object.keys(this.stack.pools).map(
                (pool) => new AutoscalerStandIn(this.kubectl, this.scaler.scaledGroup(pool, this.failures)),
            );
        }
        return changes;
    }

    async servers(pool: string) {
        const all = await this.tenant.api.list<{ id; name; status; metadata; image }>("nova", "/servers/detail");
        return all.filter(({ metadata, name, status }) => {
            return metadata["pulumi-kubeadm:port"] && name.startsWith(`test-${pool}-`) && status !== "DELETED";
        });
    }

    async ports(pool: string) {
        const all = await this.tenant.api.list<{ name; security_groups }>("neutron", "/ports");
        return all.filter(({ name }) => name.startsWith(`test-${pool}-`));
    }

    async nodes(pool: string) {
        return (await this.kubectl.get("nodes", `-l${POOL_LABEL}=${pool}`)).items;
    }

    /** Waits until the pool has so many Ready nodes, each with a server and a port, and nothing else. */
    settle(pool: string, size: number) {
        return eventually(`${pool} to have ${size} nodes`, async () => {
            const nodes = await this.nodes(pool);
            assert.deepEqual(nodes.map(isReady), Array(size).fill(true));
            const ids = (await this.servers(pool)).map(({ id }) => `openstack:///${id}`);
            assert.deepEqual(ids.sort(), nodes.map(({ spec }) => spec.providerID).sort());
            assert.equal((await this.ports(pool)).length, size);
            assert.equal((await this.scaler.call("NodeGroupNodes", { id: pool })).instances.length, size);
            return nodes;
        });
    }

    /** Has so many pods of `job` want a node of the pool each. */
    demand(pool: string, replicas: number) {
        const labels = { app: `job-${pool}` };
        const spec = webServer("job", {
            nodeSelector: { [POOL_LABEL]: pool },
            tolerations: [{ key: "batch", operator: "Exists" }],
        });
        Object.assign(spec.containers[0], { ports: [{ containerPort: 8080, hostPort: 8080 }] });
        return this.kubectl.apply({
            apiVersion: "apps/v1",
            kind: "Deployment",
            metadata: { name: labels.app },
            spec: { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
        });
    }

    /** Returns once its successor answers. */
    async killScaler() {
        const statusOf = async () =>
            (await this.pod()).status.containerStatuses.find(({ name }) => name === "nova-scaler");
        const { containerID, restartCount } = await statusOf();
        const kill = ["ctr", "-n", "k8s.io", "tasks", "kill", "-s", "SIGKILL", containerID.split("//")[1]];
        await runOnHost(this.plane.host("control-plane-1"), kill);
        await eventually("a new scaler", async () => {
            assert.ok((await statusOf()).restartCount > restartCount);
            await this.scaler.call("Refresh");
        });
    }

    log(container: "nova-scaler" | "cluster-autoscaler", ...args: string[]) {
        return this.kubectl.run("-nkube-system", "logs", "deployment/cluster-autoscaler", "-c", container, ...args);
    }

    async showLogs() {
        if (!this.kubectl) return;
        for (const container of ["nova-scaler", "cluster-autoscaler"] as const)
            console.log(await this.log(container, "--tail=40").catch(String));
    }

    /** What the API server has refused the autoscaler and the scaler, by its audit log. */
    async deniedRequests() {
        const read = ["sh", "-c", "cat /var/log/kubernetes/audit/*.log"];
        const lines = (await runOnHost(this.plane.host("control-plane-1"), read)).trim().split("\n");
        const events = lines.map((line) => JSON.parse(line));
        assert.ok(events.some(({ verb, objectRef }) => verb === "create" && objectRef?.resource === "secrets"));
        const denied = events.filter(({ responseStatus }) => responseStatus?.code === 403);
        return [...new Set(denied.map(({ verb, requestURI }) => `${verb} ${requestURI}`))];
    }

    async pod() {
        return (await this.kubectl.get("-nkube-system", "pods", "-lapp.kubernetes.io/name=cluster-autoscaler"))
            .items[0];
    }

    /** The pod's socket is on its host's disk, at a path that is too long for a socket's. */
    private async linkToSocket() {
        const { pid } = hostDaemon(this.plane.host("control-plane-1"));
        const folder = `/proc/${pid}/root/var/lib/kubelet/pods/${(await this.pod()).metadata.uid}`;
        rmSync(this.project.path("socket"), { force: true });
        symlinkSync(`${folder}/volumes/kubernetes.io~empty-dir/socket/grpc.sock`, this.project.path("socket"));
    }
}

/** With a pod network, `pulumi up` waits for each pool's `min`. The data plane brings one, so the chart is empty. */
function stackOf(project: Project) {
    project.write("flannel/Chart.yaml", "apiVersion: v2\nname: flannel\nversion: 0.0.0\n");
    const rules = [{ level: "Metadata", users: [ACCOUNT] }];
    return {
        kubernetesVersion: VERSION,
        openstack: {
            externalNetwork: "public",
            image: "ubuntu",
            allowedCidrs: ["203.0.113.0/24"],
            availabilityZones: ["nova"],
            bastion: { enabled: false },
            cloudController: { enabled: false },
            storage: { enabled: false },
        },
        network: { cni: "flannel", helm: { chart: "./flannel" } },
        metricsServer: false,
        controlPlane: {
            size: "small",
            etcd: { version: ETCD_VERSION },
            apiServer: { auditPolicy: { omitStages: ["RequestReceived"], rules } },
        },
        autoscaler: {
            scanIntervalSeconds: 4,
            scaleDown: { idleSeconds: 20, delayAfterAddSeconds: 0, skipSystemPods: false },
            args: {
                "initial-node-group-backoff-duration": "15s",
                "max-node-group-backoff-duration": "15s",
                "unremovable-node-recheck-timeout": "10s",
            },
        },
    };
}
