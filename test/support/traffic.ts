import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { KubernetesApi } from "../../components/kubernetes/api";
import { type Kubectl, webServer } from "./kubectl";
import type { Project } from "./project";

const NODE_PORT = 30080;
const LONGEST_OUTAGE_SECONDS = 5;
const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";

/** Two replicas behind a Service and a budget that always keeps one. */
export async function deployService(kubectl: Kubectl) {
    const [metadata, labels] = [{ name: "web" }, { app: "web" }];
    const pod = webServer("web", { terminationGracePeriodSeconds: 3 });
    Object.assign(pod.containers[0], {
        readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1, timeoutSeconds: 5 },
    });
    await kubectl.apply(
        {
            apiVersion: "apps/v1",
            kind: "Deployment",
            metadata,
            spec: { replicas: 2, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
        },
        {
            apiVersion: "policy/v1",
            kind: "PodDisruptionBudget",
            metadata,
            spec: { selector: { matchLabels: labels }, minAvailable: 1 },
        },
        {
            apiVersion: "v1",
            kind: "Service",
            metadata,
            spec: { type: "NodePort", selector: labels, ports: [{ port: 8080, nodePort: NODE_PORT }] },
        },
    );
    await kubectl.run("rollout", "status", "deployment/web", "--timeout=180s");
}

/**
 * Does `work` while one client writes to the API and another calls the Service, and fails if an acknowledged write is
 * lost or either goes without an answer for more than 5 seconds.
 */
export async function underTraffic<T>(project: Project, work: () => Promise<T>): Promise<T> {
    const { endpoint, caCertificate, adminCertificate, adminKey } = await project.outputs();
    const access = { server: endpoint, caCertificate, certificate: adminCertificate, key: adminKey };
    const api = new KubernetesApi(access, 4000);
    const acknowledged: string[] = [];
    const nodeAddresses = async () =>
        (await api.list("/api/v1/nodes")).flatMap(({ status }) => status.addresses?.[0]?.address ?? []);
    let addresses = await nodeAddresses();

    const clients = {
        API: repeat(async () => {
            const { metadata } = await api.create(CONFIG_MAPS, { metadata: { generateName: "write-" } });
            acknowledged.push(metadata.name);
            if (acknowledged.length % 10 === 0) addresses = await nodeAddresses();
        }),
        // Through whichever node answers, as behind a load balancer.
        Service: repeat(() =>
            Promise.any(
                addresses.map((address) =>
                    fetch(`http://${address}:${NODE_PORT}`, { signal: AbortSignal.timeout(2000) }).then((reply) =>
                        reply.text(),
                    ),
                ),
            ),
        ),
    };
    const outages: Record<string, number> = {};
    const result = await work().finally(() => {
        for (const [name, stop] of Object.entries(clients)) outages[name] = stop();
    });

    const stored = new Set((await new KubernetesApi(access).list(CONFIG_MAPS)).map(({ metadata }) => metadata.name));
    console.log(`      ${acknowledged.length} writes; longest gaps in seconds: ${JSON.stringify(outages)}`);
    assert.ok(acknowledged.length > 0);
    assert.deepEqual(
        acknowledged.filter((name) => !stored.has(name)),
        [],
    );
    for (const [name, seconds] of Object.entries(outages))
        assert.ok(seconds <= LONGEST_OUTAGE_SECONDS, `The ${name} was out for ${seconds} s`);
    return result;
}

/** Starts a call twice a second. Returns a function that stops them and gives the longest gap between successes. */
function repeat(call: () => Promise<unknown>) {
    let [running, last, longest] = [true, Date.now(), 0];
    const succeeded = () => ([last, longest] = [Date.now(), Math.max(longest, Date.now() - last)]);
    void (async () => {
        for (; running; await sleep(500)) call().then(succeeded, () => {});
    })();
    return () => {
        running = false;
        return succeeded()[1] / 1000;
    };
}
