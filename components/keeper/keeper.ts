import type { KubernetesApi } from "../kubernetes/api";
import { cordon, drain, uncordon } from "../kubernetes/drain";
import { ELASTIC_LABEL, isReady, type Node, nodePath, POOL_LABEL } from "../kubernetes/objects";
import { nextHealing } from "./healing";
import { meanUse, nextFloor, type Sample, withSample } from "./load";
import { Memory } from "./memory";
import { DEPLOYMENTS, type Placeholders, policyOf, type PoolPolicy, REPLACE_LABEL } from "./protocol";
import { claims, stragglers } from "./stragglers";
import { NODE_METRICS, type NodeMetrics, usedNodes } from "./usage";

const SCALE_DOWN_DISABLED = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
/** Marks that annotation as ours, so that a person's is never taken off. */
const SHIELDED = "pulumi-kubeadm/shielded";

export interface Cloud {
    /** Ends a machine, and has another made in its pool, whose size stays. It may be called twice for one machine. */
    replace(providerId: string): Promise<void>;
    /** The provider IDs of a pool's machines, where the autoscaler keeps one that never joins if the pool is at `min`. */
    machinesOf?(pool: string): Promise<string[]>;
}

/** One pool, as a round finds it. */
interface Pool {
    name: string;
    policy: PoolPolicy;
    placeholders: Placeholders;
    nodes: Node[];
    cluster: Node[];
    memory: Memory;
    now: number;
}

/** Carries out what load.ts and healing.ts decide. No round waits for anything: the next one goes on with it. */
export class Keeper {
    readonly #samples = new Map<string, Sample[]>();
    readonly #stragglers = new Map<string, Map<string, number>>();

    constructor(
        private readonly api: KubernetesApi,
        private readonly cloud: Cloud,
        private readonly log: (line: string) => void,
    ) {}

    async round(now: number): Promise<void> {
        const memory = await Memory.read(this.api);
        const cluster = await this.api.list<Node>("/api/v1/nodes");
        const elastic = cluster.filter(({ metadata }) => metadata.labels?.[ELASTIC_LABEL]);
        for (const placeholders of await this.api.list<Placeholders>(DEPLOYMENTS, { labelSelector: POOL_LABEL })) {
            const [name = "", policy] = [placeholders.metadata.labels?.[POOL_LABEL], policyOf(placeholders)];
            if (!policy) continue;
            const nodes = elastic.filter(({ metadata }) => metadata.labels?.[POOL_LABEL] === name);
            const pool = { name, policy, placeholders, nodes, cluster, memory, now };
            const asked = nodes.filter(({ metadata }) => metadata.labels?.[REPLACE_LABEL]);
            const report = (error: Error): void => this.log(`${name}: ${error.message}`);
            for (const node of nodes) await this.shield(pool, node).catch(report);
            for (const node of asked) await this.replace(pool, node).catch(report);
            await this.heal(pool).catch(report);
            await this.replaceStragglers(pool).catch(report);
            await this.scale(pool).catch(report);
        }
    }

    /** The autoscaler would remove unready nodes by itself, and also when healing has halted. */
    private async shield({ policy }: Pool, node: Node): Promise<void> {
        const { name, annotations = {} } = node.metadata;
        const isWanted = Boolean(policy.heal) && !isReady(node);
        if (isWanted ? annotations[SCALE_DOWN_DISABLED] === "true" : !annotations[SHIELDED]) return;
        const value = isWanted ? "true" : null;
        const change = { [SCALE_DOWN_DISABLED]: value, [SHIELDED]: value };
        await this.api.patch(nodePath(name), { metadata: { annotations: change } });
    }

    private async replace(pool: Pool, { metadata, spec }: Node): Promise<void> {
        const { providerID } = spec;
        if (!providerID) throw new Error(`${metadata.name} has no provider ID, so its machine is unknown`);
        // A kubelet names its own machine, and may lie.
        if (pool.cluster.filter((node) => claims(node, providerID)).length > 1) {
            throw new Error(`${metadata.name} has the provider ID of another node, so its machine is unknown`);
        }
        await this.cloud.replace(providerID);
        await this.api.delete(nodePath(metadata.name));
        this.log(`${pool.name}: replaced ${metadata.name}`);
    }

    private async heal(pool: Pool): Promise<void> {
        const { name, policy, nodes, cluster, memory, now } = pool;
        const { healing: before = {} } = memory.of(name);
        const healing = nextHealing(policy.heal, before, { pool: nodes, cluster, now });
        const [former, patient] = [before, healing].map((it) => nodes.find((node) => node.metadata.uid === it.patient));

        if (former && !patient) await uncordon(this.api, former.metadata.name);
        await memory.note(name, { healing });
        if (healing.halted && !before.halted) this.log(`${name}: too many nodes are unready, so none is replaced`);
        if (before.halted && !healing.halted) this.log(`${name}: healing is no longer halted`);
        if (!patient) return;

        await cordon(this.api, patient.metadata.name);
        const isEmpty = await drain(this.api, patient.metadata.name, 0).then(
            () => true,
            () => false,
        );
        // The pods of an unready node serve nobody, so in the end they do not keep it.
        const isOverdue = now - (healing.repairedAt ?? now) >= policy.drainTimeoutSeconds * 1000;
        if (isEmpty || isOverdue) await this.replace(pool, patient);
        else this.log(`${name}: draining the unready ${patient.metadata.name}`);
    }

    private async replaceStragglers({ name, policy, nodes, cluster, now }: Pool): Promise<void> {
        const { heal, min, joinSeconds } = policy;
        if (!heal || nodes.length >= min) return void this.#stragglers.delete(name);
        const machines = (await this.cloud.machinesOf?.(name)) ?? [];
        const waiting = stragglers(this.#stragglers.get(name), { machines, cluster, now });
        this.#stragglers.set(name, waiting);
        for (const [providerId, since] of waiting) {
            if (now - since < Math.max(joinSeconds, heal.unreadySeconds) * 1000) continue;
            await this.cloud.replace(providerId);
            this.log(`${name}: replaced ${providerId}, which never joined`);
        }
    }

    private async scale(pool: Pool): Promise<void> {
        const { name, policy, placeholders, memory, now } = pool;
        const ready = pool.nodes.filter(isReady);
        const working = ready.filter((node) => !node.spec.unschedulable);
        const used = await this.measure(pool, working).catch(
            (error: Error) => void this.log(`${name}: its load is unknown: ${error.message}`),
        );
        const before = { size: placeholders.spec.replicas, scaledAt: memory.of(name).scaledAt };
        const cordoned = ready.length - working.length;
        const { size, scaledAt } = nextFloor(policy, before, { nodes: working.length, cordoned, used, now });
        if (size === before.size) return;
        await memory.note(name, { scaledAt });
        await this.api.patch(`${DEPLOYMENTS}/${placeholders.metadata.name}/scale`, { spec: { replicas: size } });
        this.log(`${name}: its load now holds ${size} nodes, after ${before.size}`);
    }

    private async measure({ name, policy: { load }, now }: Pool, nodes: Node[]): Promise<number | undefined> {
        if (!load) return undefined;
        const metrics = await this.api.list<NodeMetrics>(NODE_METRICS, { labelSelector: `${POOL_LABEL}=${name}` });
        const key = `${name} ${load.metric}`;
        const sample = { at: now, used: usedNodes(nodes, metrics, load.metric) };
        const samples = withSample(this.#samples.get(key) ?? [], sample, load);
        this.#samples.set(key, samples);
        return meanUse(samples, load);
    }
}
