import { chmod } from "node:fs/promises";
import { rmSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Host, hostImage } from "../../../components/infrastructure/local/hosts";
import { hostDaemon } from "../../../components/infrastructure/local/hosts/records";
import { Layer } from "../../../components/infrastructure/local/image/layer";
import { factsFor } from "../../../components/node/versions";
import type { Kubectl } from "../kubectl";
import type { Project } from "../project";
import { ScalerClient } from "./scaler-client";

/** A build of the real autoscaler, whose Go module is not served. */
export const REAL_AUTOSCALER = process.env.CLUSTER_AUTOSCALER;
export const IDLE_SECONDS = 20;
export const KEEP = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

/** An archive with the image that the Deployment names: the real program if it is given, or else one that is healthy. */
export async function autoscalerImage(project: Project, kubernetesVersion: string) {
    const layer = new Layer(project.path("autoscaler-image"), hostImage().root);
    project.write("healthy", "#!/bin/sh\ntrap exit TERM\nhttpd -f -p 8085 -h / & wait\n");
    await chmod(project.path("healthy"), 0o755);
    await layer.addBusybox();
    await layer.add("health-check", project.path("healthy"));
    await layer.add("cluster-autoscaler", REAL_AUTOSCALER ?? project.path("healthy"));
    const name = `registry.k8s.io/autoscaling/cluster-autoscaler:v${factsFor(kubernetesVersion).autoscaler}`;
    return layer.pack([name], { User: "65532" } as object);
}

export async function autoscalerPod(kubectl: Kubectl) {
    return (await kubectl.get("-nkube-system", "pods", "-lapp.kubernetes.io/name=cluster-autoscaler")).items[0];
}

/** Reaches the pod's socket through its host's disk, by a link, since a socket's path must be short. */
export async function connectToScaler(project: Project, kubectl: Kubectl, host: Host) {
    const { uid } = (await autoscalerPod(kubectl)).metadata;
    const folder = `/proc/${hostDaemon(host).pid}/root/var/lib/kubelet/pods/${uid}/volumes/kubernetes.io~empty-dir`;
    rmSync(project.path("socket"), { force: true });
    symlinkSync(`${folder}/socket/grpc.sock`, project.path("socket"));
    return new ScalerClient(project.path("socket"));
}

/**
 * Makes the real one's calls, for pods that select their pool by its label: it adds a node while one is pending, and
 * deletes servers that failed and nodes that have long been empty.
 */
export class StandInAutoscaler {
    /** The codes of the failures that it has been told of. */
    readonly errors: string[] = [];
    readonly #usedAt = new Map<string, number>();
    #stopped = false;

    constructor(
        private readonly kubectl: Kubectl,
        private readonly scaler: ScalerClient,
    ) {}

    async run() {
        while (!this.#stopped) {
            // The scenario kills the scaler, and removes pools.
            await this.scan().catch(() => {});
            await sleep(4000);
        }
    }

    stop() {
        this.#stopped = true;
    }

    private async scan() {
        const { scaler } = this;
        await scaler.call("Refresh");
        const { items } = await this.kubectl.get("nodes,pods", "--all-namespaces");
        const pods = items.filter(({ kind, spec }) => kind === "Pod" && spec.nodeSelector?.["pulumi-kubeadm/pool"]);
        for (const { id, minSize = 0, maxSize } of (await scaler.call("NodeGroups")).nodeGroups) {
            const remove = (providerID: string) => scaler.call("NodeGroupDeleteNodes", { id, nodes: [{ providerID }] });
            const { instances } = await scaler.call("NodeGroupNodes", { id });
            const { targetSize = 0 } = await scaler.call("NodeGroupTargetSize", { id });
            const nodes = items.filter(
                ({ spec }) => instances.find((one) => one.id === spec.providerID)?.status.instanceState === "running",
            );
            const own = pods.filter(({ spec }) => spec.nodeSelector["pulumi-kubeadm/pool"] === id);
            const isPending = own.some(({ spec }) => !spec.nodeName) && !nodes.some((node) => isEmpty(node, own));
            const failed = instances.find(({ status }) => status.errorInfo);
            const idle = nodes.filter((node) => this.isIdle(node, own));
            const settled = nodes.filter((node) => isReady(node) && !node.spec.taints?.some(isStarting));

            if (failed) {
                this.errors.push(failed.status.errorInfo.errorCode);
                await remove(failed.id);
                await sleep(10_000);
            } else if (isPending && targetSize === settled.length && targetSize < maxSize) {
                await scaler.call("NodeGroupTemplateNodeInfo", { id });
                await scaler.call("NodeGroupIncreaseSize", { id, delta: 1 });
            } else if (idle.length > 0 && targetSize > minSize) await remove(idle[0].spec.providerID);
        }
    }

    private isIdle(node, pods) {
        const { name, annotations } = node.metadata;
        const isUsed = !isEmpty(node, pods) || !isReady(node) || annotations?.[KEEP];
        if (isUsed || !this.#usedAt.has(name)) this.#usedAt.set(name, Date.now());
        return Date.now() - this.#usedAt.get(name) > IDLE_SECONDS * 1000;
    }
}

const isStarting = ({ key }) => key.startsWith("node.kubernetes.io/");
const isEmpty = (node, pods) => !pods.some(({ spec }) => spec.nodeName === node.metadata.name);
export const isReady = ({ status }) => status.conditions?.some((one) => one.type === "Ready" && one.status === "True");
