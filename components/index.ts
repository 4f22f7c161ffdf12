export { HelmRelease, type HelmReleaseArgs } from "./addons/helm/release";
export { Cluster } from "./cluster/cluster";
export { ControlPlane } from "./cluster/control-plane";
export { type ClusterNode, POOL_LABEL } from "./cluster/group";
export { NodePool, type NodePoolArgs } from "./cluster/node-pool";
export type { ClusterArgs } from "./cluster/spec/validate";
export type * from "./infrastructure/infrastructure";
export { Machine, type MachineArgs } from "./machine/machine";
export { InvalidArgumentsError, type Problem } from "./schema/problems";
