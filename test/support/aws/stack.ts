import { ETCD_VERSION, hostImage, KUBERNETES_VERSIONS } from "../../../components/infrastructure/local/hosts";
import { Layer } from "../../../components/infrastructure/local/image/layer";
import { cachePath } from "../../../components/infrastructure/local/system/files";
import { factsFor } from "../../../components/node/versions";
import { AUTOSCALER, autoscalerImage } from "../autoscaler";
import { nodeImage } from "../node-image";
import type { Project } from "../project";
import { REGION } from "./cloud";
import { ENDPOINT } from "./data-plane";

const VERSION = "1.34.3";

/** Archives of the controllers' programs, laid out and named as their published images are. */
export async function controllerImages(project: Project) {
    const path = "bin/aws-cloud-controller-manager";
    const layer = new Layer(project.path("controller-image"), hostImage().root);
    await layer.add(path, cachePath("aws", "aws-cloud-controller-manager"));
    const names = KUBERNETES_VERSIONS.map(
        (version) => `registry.k8s.io/provider-aws/cloud-controller-manager:v${factsFor(version).awsCloudController}`,
    );
    return Promise.all([layer.pack(names, { Entrypoint: [`/${path}`] }), autoscalerImage(project), nodeImage(project)]);
}

export const KEEPER = "system:serviceaccount:kube-system:pool-keeper";

export const CONTROLLERS = ["aws-cloud-controller-manager", ...(AUTOSCALER ? ["cluster-autoscaler"] : [])].map(
    (account) => `system:serviceaccount:kube-system:${account}`,
);

/** The default one leaves out what controllers read. */
const auditPolicy = {
    omitStages: ["RequestReceived"],
    rules: [
        { level: "Metadata", users: [...CONTROLLERS, KEEPER] },
        { level: "Metadata", resources: [{ group: "", resources: ["pods/eviction"] }] },
    ],
};

/** A cluster that local hosts can run. The storage driver's images cannot be had, so its chart is an empty one. */
export function awsStack(project: Project) {
    project.write("ebs/Chart.yaml", "apiVersion: v2\nname: aws-ebs-csi-driver\nversion: 0.0.0\n");
    return {
        kubernetesVersion: VERSION,
        infrastructure: {
            aws: {
                region: REGION,
                zones: [`${REGION}a`, `${REGION}b`],
                natGateways: "single",
                allowedCidrs: ["203.0.113.0/24"],
                tags: { team: "platform" },
                endpoints: { services: ENDPOINT, metadata: ENDPOINT },
                ebsCsi: { chart: "./ebs" },
            },
        },
        network: { cni: "none" },
        controlPlane: { etcd: { version: ETCD_VERSION }, apiServer: { auditPolicy } },
        nodes: { metadataAddresses: [new URL(ENDPOINT).hostname] },
        autoscaler: AUTOSCALER
            ? {
                  scanIntervalSeconds: 3,
                  priorities: [".*batch"],
                  scaleDown: { idleSeconds: 30, delayAfterAddSeconds: 0 },
              }
            : false,
        pools: {
            general: { count: 1 },
            batch: { autoscale: { min: 0, max: 3 }, labels: { work: "batch" }, taints: ["batch=true:NoSchedule"] },
        },
    };
}
