import type { NodeInputs } from "../../cluster/lifecycle/node";
import { counted, groupBy, listed, named, quoted } from "../phrases";
import type { Resource } from "../resources";

function inputsOf(member: Resource): Partial<NodeInputs> {
    return member.state.inputs ?? {};
}

function isControlPlane(member: Resource): boolean {
    return inputsOf(member).controlPlane !== undefined;
}

/** Such as "3 control planes and 12 workers". */
export function census(members: Resource[]): string {
    const controlPlanes = members.filter(isControlPlane).length;
    const workers = members.length - controlPlanes;
    return listed([
        ...(controlPlanes > 0 ? [counted(controlPlanes, "control plane")] : []),
        ...(workers > 0 ? [counted(workers, "worker")] : []),
    ]);
}

/** How many of them are disturbed at once, as the end of a sentence. Pools take their turns side by side. */
export function pace(members: Resource[]): string {
    if (members.length < 2) return "";
    const workers = members.filter((member) => !isControlPlane(member));
    const pools = [...groupBy(workers, (worker) => inputsOf(worker).rollout?.group ?? "")];
    const bySize = groupBy(pools, ([, [worker]]) => inputsOf(worker).rollout?.maxUnavailable ?? 1);
    const faster = [...bySize]
        .filter(([size]) => size !== 1)
        .map(([size, group]) => `${quoted(size)} at a time in ${named(group.map(([pool]) => pool))}`);
    if (faster.length === 0) return `, one at a time${pools.length > 1 ? " in each pool" : ""}`;
    const others = bySize.has(1) || workers.length < members.length ? ["one at a time elsewhere"] : [];
    return `, ${listed([...faster, ...others])}`;
}
