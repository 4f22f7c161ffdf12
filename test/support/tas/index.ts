import { createServer } from "node:https";
import { TAS_IMAGE } from "../../../components/addons/tas/spec";
import { waitFor } from "../../../components/engine/wait";
import { hostImage } from "../../../components/infrastructure/local/hosts";
import { Layer } from "../../../components/infrastructure/local/image/layer";
import { cachePath } from "../../../components/infrastructure/local/system/files";
import { withTasPolicy } from "../../../components/addons/tas/opt-in";
import { type Kubectl, webServer } from "../kubectl";
import type { Project } from "../project";
import { run } from "../run";

/** This machine's address on the hosts' network. */
const MACHINE = "10.77.0.2";
const GROUP = "custom.metrics.k8s.io";

/** The option, without the charts, which cannot be downloaded here. */
export const WITHOUT_CHARTS = { metrics: false, descheduler: false, syncSeconds: 1 };

/** Packs the TAS that test/e2e/tas.prepare.sh built, as Intel's image has it. Returns the archive. */
export async function packTas(project: Project) {
    const layer = new Layer(project.path("tas-image"), hostImage().root);
    await layer.add("extender", cachePath("tas", "extender"));
    return layer.pack([TAS_IMAGE], { Entrypoint: ["/extender"] });
}

/** Serves `metrics`, by name and then by node, as the cluster's custom metrics API, in an adapter's place. */
export async function serveMetrics(kubectl: Kubectl, metrics: Record<string, object>) {
    const apiVersion = `${GROUP}/v1beta1`;
    const answer = (metricName?: string) => {
        if (!metricName) {
            const resources = [{ name: "nodes/any", kind: "MetricValueList", namespaced: false, verbs: ["get"] }];
            return { apiVersion: "v1", kind: "APIResourceList", groupVersion: apiVersion, resources };
        }
        const items = Object.entries(metrics[metricName] ?? {}).map(([name, value]) => ({
            describedObject: { kind: "Node", name },
            metricName,
            value: String(value),
        }));
        return { apiVersion, kind: "MetricValueList", items };
    };

    const pem = await run("openssl", "req -x509 -newkey rsa:2048 -nodes -subj /CN=metrics -keyout -".split(" "));
    const server = createServer({ key: pem, cert: pem }, ({ url }, response) => {
        if (!url.startsWith(`/apis/${apiVersion}`)) return response.writeHead(404).end();
        response.setHeader("content-type", "application/json");
        response.end(JSON.stringify(answer(/\/nodes\/[^/]+\/(\w+)/.exec(url)?.[1])));
    });
    server.listen(8443, MACHINE).unref();

    const service = { name: "metrics", namespace: "default" };
    await kubectl.apply(
        { apiVersion: "v1", kind: "Service", metadata: service, spec: { type: "ExternalName", externalName: MACHINE } },
        {
            apiVersion: "apiregistration.k8s.io/v1",
            kind: "APIService",
            metadata: { name: `v1beta1.${GROUP}` },
            spec: {
                group: GROUP,
                version: "v1beta1",
                service: { ...service, port: 8443 },
                insecureSkipTLSVerify: true,
                groupPriorityMinimum: 100,
                versionPriority: 100,
            },
        },
    );
}

/** Creates a pod that opts in to `policy`. */
export function submit(kubectl: Kubectl, name: string, policy: string) {
    const template = withTasPolicy(policy, { metadata: { name }, spec: webServer(name) });
    return kubectl.apply({ apiVersion: "v1", kind: "Pod", ...template });
}

/** The node that the scheduler gives a pod. */
export function nodeOf(kubectl: Kubectl, pod: string): Promise<string> {
    return waitFor(`a node for ${pod}`, 120, async () => {
        const { spec, status } = await kubectl.get("pod", pod);
        if (!spec.nodeName) throw new Error(JSON.stringify(status.conditions));
        return spec.nodeName;
    });
}

/** Waits for the scheduler to leave a pod pending for this reason. */
export function pendingBecause(kubectl: Kubectl, pod: string, reason: RegExp) {
    return waitFor(`${pod} to be refused`, 120, async () => {
        const { spec, status } = await kubectl.get("pod", pod);
        const said = status.conditions?.find(({ type }) => type === "PodScheduled")?.message ?? spec.nodeName;
        if (!reason.test(said)) throw new Error(`the scheduler said ${said}`);
    });
}
