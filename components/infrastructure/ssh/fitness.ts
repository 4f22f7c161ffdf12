import { ownerOf } from "../../machine/setup";
import type { Remote } from "../../remote/run-job";
import type { Role } from "../infrastructure";
import type { Facts } from "./survey";

/** A host, and the node that it is to be. */
export interface Candidate extends Remote {
    role: Role;
    address: string;
}

/** Where `reset.sh` stays on a host, for whoever must give it back by hand. */
export const RESET_COMMAND = "/usr/local/sbin/pulumi-kubeadm-reset";

/** What kubeadm insists on. */
const NEEDS = {
    "control-plane": { cores: 2, mebibytes: 1700, ports: ["2379", "2380", "6443", "10250", "10257", "10259"] },
    worker: { cores: 1, mebibytes: 0, ports: ["10250"] },
};

/** Why the host cannot be that node. There is none if it is that node already. */
export function objections({ name, role, address }: Candidate, clusterId: string, facts: Facts): string[] {
    const [owner] = facts.owner;
    if (owner === ownerOf(name, clusterId)) return [];
    if (owner !== undefined) {
        const whose = owner.endsWith(clusterId) ? owner.replace(`cluster ${clusterId}`, "this cluster") : owner;
        return [`it is already ${whose}. Remove that node first; if it is gone, run ${RESET_COMMAND} on the host`];
    }
    if (facts.trace.length > 0) {
        return [
            `it belongs to another Kubernetes cluster (it has ${facts.trace[0]}). Remove it from that one and reset it`,
        ];
    }

    const needs = NEEDS[role];
    const [cores, mebibytes] = [Number(facts.cores[0]), Math.floor(Number(facts.memory[0]) / 1024)];
    return [
        ...facts.runtime.map((runtime) => `it runs ${runtime}, and a node's container runtime must be its own`),
        ...facts.leftover.slice(0, 3).map((path) => `it has ${path}, which a later reset would delete; move it away`),
        ...facts.missing.map((program) => `it lacks ${program}`),
        ...facts.architecture
            .filter((machine) => !["x86_64", "aarch64"].includes(machine))
            .map((machine) => `it is ${machine}, and nodes must be amd64 or arm64`),
        ...(facts.address.includes(address)
            ? []
            : [`${address} is none of its addresses (${facts.address.join(", ")})`]),
        ...needs.ports.filter((port) => facts.port.includes(port)).map((port) => `its port ${port} is in use`),
        ...(cores < needs.cores ? [`it has ${cores} core, and a control plane needs ${needs.cores}`] : []),
        ...(mebibytes < needs.mebibytes
            ? [`it has ${mebibytes} MiB, and a control plane needs ${needs.mebibytes}`]
            : []),
    ];
}

export function unfitError(lines: string[]): Error {
    return new Error(["These hosts cannot be used, and were not changed:", ...lines].join("\n  - "));
}
