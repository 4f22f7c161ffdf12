import type { ClusterSpec } from "../../cluster/spec/cluster";
import type { TrafficRule } from "../../infrastructure/infrastructure";
import { addressIn, overlaps } from "../../schema/cidr";
import { type Problem, under } from "../../schema/problems";
import type { TasCertificates } from "./certificates";
import { append, fields } from "./edits";
import { schedulerExtender } from "./extender";
import type { PolicySpec } from "./policy-spec";
import { NODE_EXPORTER_PORT } from "./prometheus";
import { installsPrometheus, policiesOf, type TasSpec } from "./spec";

/** Kubernetes hands out the first 16 addresses of the service range last, and keeps them for such uses. */
const SERVICE_NUMBER = 13;
/** The Services `kubernetes` and `kube-dns`. */
const TAKEN_NUMBERS = [0, 1, 10];

/** The option, with the defaults that follow from its cluster. The schedulers need the address before it exists. */
export function tasOf(spec: ClusterSpec): (TasSpec & { clusterIp: string }) | undefined {
    const tas = spec.telemetryAwareScheduling;
    if (!tas) return undefined;
    return {
        ...tas,
        clusterIp: tas.clusterIp ?? addressIn(spec.network.serviceCidr, SERVICE_NUMBER),
        replicas: tas.replicas ?? Math.min(spec.controlPlane.count, 2),
    };
}

/** The same cluster, with TAS after the extenders that its schedulers already have. */
export function withTasExtender(spec: ClusterSpec, certificates?: TasCertificates): ClusterSpec {
    const tas = tasOf(spec);
    if (!tas || !certificates) return spec;
    const config = fields({ extenders: append(schedulerExtender(tas, tas.clusterIp, certificates)) });
    return fields({ controlPlane: fields({ scheduler: fields({ config }) }) })(spec) as ClusterSpec;
}

export function tasTraffic({ telemetryAwareScheduling: tas }: ClusterSpec): TrafficRule[] {
    if (!tas || !installsPrometheus(tas)) return [];
    const ports: TrafficRule["ports"] = [NODE_EXPORTER_PORT, NODE_EXPORTER_PORT];
    return [{ protocol: "tcp", ports, from: "any-node", to: "any-node", purpose: "node-exporter" }];
}

/** Where the option disagrees with the rest of its cluster. */
export function tasProblems(spec: ClusterSpec): Problem[] {
    const tas = tasOf(spec);
    if (!tas) return [];
    const { serviceCidr } = spec.network;
    const problems = Object.entries(policiesOf(tas)).flatMap(([name, policy]) =>
        under(["policies", name], nodeLabelProblems(spec, name, policy)),
    );
    const isTaken = TAKEN_NUMBERS.some((number) => addressIn(serviceCidr, number) === tas.clusterIp);
    if (isTaken || !overlaps(serviceCidr, `${tas.clusterIp}/32`)) {
        problems.push({
            path: ["clusterIp"],
            message: `must be a free address in network.serviceCidr (${serviceCidr})`,
        });
    }
    return under(["telemetryAwareScheduling"], problems);
}

/** Under `deschedule`, TAS takes the label with the policy's name off every healthy node, whoever put it there. */
export function nodeLabelProblems(spec: ClusterSpec, name: string, { strategies }: PolicySpec): Problem[] {
    const isUsed = [spec.controlPlane, ...Object.values(spec.pools)].some(({ labels }) => Object.hasOwn(labels, name));
    const message = `nodes have a label named ${name}, which TAS would remove; rename the policy`;
    return isUsed && strategies.deschedule ? [{ path: [], message }] : [];
}
