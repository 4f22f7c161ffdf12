import { join } from "node:path";
import { CHECKOUT } from "../test/support/project";
import { KUBERNETES_VERSION, type Shape } from "./measure";

export interface Size extends Shape {
    /** Each has `workers` nodes. */
    pools?: number;
    releases?: number;
}

const LOCAL = { infrastructure: { local: { nodeCidr: "10.77.0.0/20" } } };

export interface Place {
    infrastructure: object;
    machine?: { size: string };
}

export function stackOf({ controlPlanes, workers, pools = 1, releases = 0 }: Size, place: Place = LOCAL) {
    const numbered = (prefix: string, count: number, value: object) =>
        Object.fromEntries(Array.from({ length: count }, (_, index) => [`${prefix}${index + 1}`, { ...value }]));
    return {
        kubernetesVersion: KUBERNETES_VERSION,
        infrastructure: place.infrastructure,
        network: { podCidr: "10.244.0.0/14" },
        controlPlane: { count: controlPlanes, ...place.machine },
        pools: numbered("pool", pools, { count: workers, ...place.machine }),
        releases: numbered("web", releases, { chart: join(CHECKOUT, "test/fixtures/web-chart") }),
    };
}

/** A user's own program that makes what the stack file would. */
export function libraryProgram(size: Size) {
    const { infrastructure, releases, ...args } = stackOf(size);
    return `const { Cluster, HelmRelease } = require("pulumi-kubeadm");
const { LocalInfrastructure } = require("pulumi-kubeadm/local");
const infrastructure = new LocalInfrastructure("test", ${JSON.stringify(Object.values(infrastructure)[0])});
const cluster = new Cluster("test", { ...${JSON.stringify(args)}, infrastructure });
for (const [name, args] of Object.entries(${JSON.stringify(releases)})) new HelmRelease(name, { ...args, cluster });
exports.kubeconfig = cluster.kubeconfig;`;
}
