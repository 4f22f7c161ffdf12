// Local hosts without Pulumi.
export { ensureImage, hostImage } from "../image/cache";
export { ARCHITECTURE, type HostImage, KUBERNETES_PROGRAMS, type RuntimeVersions } from "../image/layout";
export { ETCD_VERSION, type ImageKind, KUBERNETES_VERSIONS, TEST_IMAGE } from "../image/recipe";
export { balancerIsRunning, type BalancerRequest, removeBalancer, startBalancer } from "./balancer";
export { hostIsRunning, type HostRequest, killHost, removeHost, restartHost, startHost, stopHost } from "./host";
export { loadImages, runOnHost } from "./inside";
export { createNetwork, findHost, networkIsUp, type NetworkRequest, removeNetwork, stopNetwork } from "./network";
export { type Host, type HostRef, listHosts, type Network } from "./records";
