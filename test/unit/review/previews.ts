import { UNKNOWN } from "../../../components/engine/provider";
import { review } from "../../../components/review/review";
import { findingsIn } from "../../support/review";

const ours = (kind: string) => `pulumi-nodejs:dynamic/kubeadm:${kind}`;

interface Part {
    op?: string;
    parent?: string;
    inputs?: object;
    /** Laid over `inputs`, which makes the step an update. */
    next?: object;
    state?: object;
    step?: object;
}

/** Builds previews in the engine's form, of changes that are too large or too slow to make for real. */
export class Steps {
    readonly steps = [];

    add(
        type: string,
        name: string,
        { next, op = next ? "update" : "same", parent, inputs = {}, state, step }: Part = {},
    ) {
        const urn = `urn:pulumi:prod::project::${type}::${name}`;
        const base = { type, parent, custom: !type.startsWith("kubeadm:"), ...state };
        const oldState = op === "create" ? undefined : { ...base, inputs };
        const newState = op.startsWith("delete") ? undefined : { ...base, inputs: { ...inputs, ...next } };
        this.steps.push({ op, urn, oldState, newState, ...step });
        return urn;
    }

    cluster(name = "prod", op = "same") {
        const parent = this.add("kubeadm:index:Cluster", name, { op });
        const guard = this.add(ours("Guard"), name, { op, parent, inputs: { kubernetesVersion: "1.35.1" } });
        const controlPlane = this.add("kubeadm:index:ControlPlane", `${name}-control-plane`, { op, parent });
        const pool = (pool: string, poolOp = op) =>
            this.add("kubeadm:index:NodePool", `${name}-${pool}`, { op: poolOp, parent });

        /** A group of `count` nodes. `partOf` says what happens to each one's Member. */
        const nodes = (group: string, count: number, partOf: (ordinal: number) => Part, maxUnavailable = 1) => {
            const isControlPlane = group === "control-plane";
            const holder = isControlPlane ? controlPlane : pool(group);
            for (let ordinal = 1; ordinal <= count; ordinal++) {
                const part = partOf(ordinal);
                const node = `${name}-${group}-${ordinal}`;
                const machineOp = ["create", "delete"].includes(part.op) ? part.op : "same";
                const machine = this.add("kubeadm:index:Machine", node, { op: machineOp, parent: holder });
                const inputs = {
                    kubernetesVersion: "1.35.1",
                    machineId: "id",
                    rollout: { group, maxUnavailable },
                    ...(isControlPlane && { controlPlane: { settings: {} } }),
                    ...part.inputs,
                };
                const next = part.op === "replace" ? { machineId: UNKNOWN } : part.next;
                this.add(ours("Member"), node, {
                    ...part,
                    inputs,
                    next,
                    parent: machine,
                    state: { deletedWith: guard },
                });
            }
        };
        const bootstrap = (part: Part) => this.add(ours("Bootstrap"), name, { ...part, parent: controlPlane });
        return { nodes, pool, bootstrap };
    }

    review() {
        const result = review({ steps: this.steps, changeSummary: {} });
        return { ...result, ...findingsIn(result.markdown) };
    }
}
