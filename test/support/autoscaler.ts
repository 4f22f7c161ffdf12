import { chmod } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { KUBERNETES_VERSIONS } from "../../components/infrastructure/local/hosts";
import { Layer } from "../../components/infrastructure/local/image/layer";
import { isReady, POOL_LABEL } from "../../components/kubernetes/objects";
import { factsFor } from "../../components/node/versions";
import type { Kubectl } from "./kubectl";
import type { Project } from "./project";

/** A build of the real autoscaler, whose Go module is not served. */
export const AUTOSCALER = process.env.CLUSTER_AUTOSCALER;

const ALWAYS_HEALTHY = `#!${process.execPath}
require("http").createServer((_, response) => response.end()).listen(8085);
process.on("SIGTERM", () => process.exit());`;

const POLL_MS = 3000;
const [PENDING_MS, IDLE_MS] = [10_000, 30_000];

/** An archive with the autoscaler's image: the real program if it is given, or else one that only looks healthy. */
export async function autoscalerImage(project: Project) {
    const layer = new Layer(project.path("autoscaler-image"), "/");
    const standIn = project.path("autoscaler-stand-in");
    if (!AUTOSCALER) {
        project.write("autoscaler-stand-in", ALWAYS_HEALTHY);
        await chmod(standIn, 0o755);
        await layer.addPrograms(process.execPath);
    }
    await layer.add("cluster-autoscaler", AUTOSCALER ?? standIn);
    const nameFor = (version) => `registry.k8s.io/autoscaling/cluster-autoscaler:v${factsFor(version).autoscaler}`;
    return layer.pack(KUBERNETES_VERSIONS.map(nameFor), { User: "65532" } as object);
}

/** How the autoscaler would reach one pool in its cloud. */
export interface ScaledGroup {
    pool: string;
    bounds(): Promise<{ min: number; max: number; size: number }>;
    grow(size: number): Promise<unknown>;
    /** Also lowers the size. */
    remove(providerId: string): Promise<unknown>;
}

/**
 * Reacts as the autoscaler does, where no build of it is given: a node for each pending pod that selects the pool's
 * label and has none on its way, and an end to a node that is empty or unready, unless its annotation forbids that.
 */
export class AutoscalerStandIn {
    readonly #started = new Set<string>();
    #since = new Map<string, number>();
    #stopped = false;
    readonly #running: Promise<void>;

    constructor(
        private readonly kubectl: Kubectl,
        private readonly group: ScaledGroup,
    ) {
        this.#running = this.follow();
    }

    async stop() {
        this.#stopped = true;
        await this.#running;
    }

    private async follow() {
        // The API is away during an upgrade.
        for (; !this.#stopped; await sleep(POLL_MS)) await this.step().catch(() => this.#since.clear());
    }

    private async step() {
        const { items } = await this.kubectl.get("nodes,pods", "--all-namespaces");
        const { min, max, size } = await this.group.bounds();
        const { pool } = this.group;
        const nodes = items.filter(({ kind, metadata }) => kind === "Node" && metadata.labels[POOL_LABEL] === pool);
        const pods = items.filter(({ kind, spec }) => kind === "Pod" && spec.nodeSelector?.[POOL_LABEL] === pool);
        for (const node of nodes.filter(isReady)) this.#started.add(node.metadata.uid);
        const started = nodes.filter(({ metadata }) => this.#started.has(metadata.uid));

        // A Node outlasts its machine for a while.
        const onTheirWay = Math.max(0, size - started.length);
        const lacking = pods.filter(({ spec }) => !spec.nodeName).length - onTheirWay;
        const unneeded = started.filter(
            (node) =>
                !node.metadata.annotations["cluster-autoscaler.kubernetes.io/scale-down-disabled"] &&
                (!isReady(node) || !pods.some(({ spec }) => spec.nodeName === node.metadata.name)),
        );
        const facts = [...(lacking > 0 ? ["lacking"] : []), ...unneeded.map(({ spec }) => spec.providerID)];
        this.#since = new Map(facts.map((fact) => [fact, this.#since.get(fact) ?? Date.now()]));
        const hasLasted = (fact: string, ms: number) => Date.now() - this.#since.get(fact) >= ms;

        const idle = unneeded.find(({ spec }) => hasLasted(spec.providerID, IDLE_MS));
        if (size < max && hasLasted("lacking", PENDING_MS)) await this.group.grow(Math.min(max, size + lacking));
        else if (idle && size > min && size >= nodes.length) await this.group.remove(idle.spec.providerID);
    }
}
