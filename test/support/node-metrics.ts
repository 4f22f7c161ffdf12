import { once } from "node:events";
import { createServer, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import { amountOf } from "../../components/keeper/usage";
import type { Kubectl } from "./kubectl";
import { run } from "./run";

const [group, version] = ["metrics.k8s.io", "v1beta1"];
const ROOT = `/apis/${group}/${version}`;

/** Stands in for metrics-server behind the real API server, since local hosts all share one machine's processors. */
export class NodeMetrics {
    /** How many nodes' worth of processor and memory is in use, spread evenly over the Ready nodes that are asked for. */
    used = 0;
    #server: Server;

    /** `address` is this machine's on the hosts' network. */
    static async start(kubectl: Kubectl, address: string) {
        const metrics = new NodeMetrics();
        const pem = await run("openssl", [
            ...["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=metrics", "-keyout", "-", "-out", "-"],
        ]);
        metrics.#server = createServer({ key: pem, cert: pem }, async (request, response) => {
            const body = await metrics.answer(kubectl, new URL(request.url, "https://metrics")).catch(() => {});
            response.writeHead(body ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(body));
        }).listen(0, address);
        await once(metrics.#server, "listening");

        const [metadata, { port }] = [
            { name: "metrics", namespace: "default" },
            metrics.#server.address() as AddressInfo,
        ];
        const service = { ...metadata, port };
        await kubectl.apply(
            { apiVersion: "v1", kind: "Service", metadata, spec: { type: "ExternalName", externalName: address } },
            {
                apiVersion: "apiregistration.k8s.io/v1",
                kind: "APIService",
                metadata: { name: `${version}.${group}` },
                spec: {
                    group,
                    version,
                    service,
                    insecureSkipTLSVerify: true,
                    groupPriorityMinimum: 1,
                    versionPriority: 1,
                },
            },
        );
        await kubectl.run("wait", "--for=condition=Available", `apiservice/${version}.${group}`, "--timeout=120s");
        return metrics;
    }

    stop() {
        this.#server.close().closeAllConnections();
    }

    private async answer(kubectl: Kubectl, { pathname, searchParams }: URL) {
        const groupVersion = `${group}/${version}`;
        if (pathname === ROOT) {
            const resources = [{ name: "nodes", kind: "NodeMetrics", namespaced: false, verbs: ["list"] }];
            return { kind: "APIResourceList", apiVersion: "v1", groupVersion, resources };
        }
        if (pathname !== `${ROOT}/nodes`) return undefined;
        const { items } = await kubectl.get("nodes", `--selector=${searchParams.get("labelSelector") ?? ""}`);
        const nodes = items.filter(({ status }) =>
            status.conditions.some((c) => c.type === "Ready" && c.status === "True"),
        );
        const share = Math.min(1, this.used / nodes.length);
        const metricsOf = ({ metadata: { name }, status: { allocatable } }) => ({
            metadata: { name },
            usage: {
                cpu: `${Math.floor(amountOf(allocatable.cpu) * share * 1e9)}n`,
                memory: `${Math.floor((amountOf(allocatable.memory) * share) / 1024)}Ki`,
            },
        });
        return { kind: "NodeMetricsList", apiVersion: groupVersion, items: nodes.map(metricsOf) };
    }
}
