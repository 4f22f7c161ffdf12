import assert from "node:assert/strict";
import { parse } from "yaml";
import { waitFor } from "../../components/engine/wait";
import { onHost } from "../support/hosts";
import type { Kubectl } from "../support/kubectl";
import { Project } from "../support/project";
import { nodeOf, packTas, pendingBecause, serveMetrics, submit, WITHOUT_CHARTS } from "../support/tas";

const [A, B] = ["general-1", "general-2"];
const HOT = "telemetry.aware.scheduling.cool/heat";

describe("Telemetry Aware Scheduling", () => {
    let project: Project;
    let kubectl: Kubectl;
    let imageArchives: string[];
    const metrics = { load: {}, heat: {} };
    const above = (target: number) => ({ metricname: "heat", operator: "GreaterThan", target });
    const strategies = {
        scheduleonmetric: { rules: [{ metricname: "load", operator: "LessThan" }] },
        dontschedule: { rules: [above(70)] },
        deschedule: { rules: [above(90)] },
        labeling: { rules: [70, 50].map((target) => ({ ...above(target), labels: [`heat=over-${target}`] })) },
    };
    const write = (telemetryAwareScheduling: unknown) =>
        project.writeStack({
            kubernetesVersion: "1.34.3",
            infrastructure: { local: { imageArchives } },
            controlPlane: { scheduler: { config: { percentageOfNodesToScore: 100 } } },
            pools: { general: { count: 2 } },
            telemetryAwareScheduling,
        });
    const labelled = (selector: string, nodes: string[]) =>
        waitFor(`${selector} on ${nodes}`, 120, async () => {
            const { items } = await kubectl.get("nodes", "--selector", selector);
            assert.deepEqual(
                items.map((node) => node.metadata.name),
                nodes,
            );
        });
    const place = (pod: string) => submit(kubectl, pod, "cool").then(() => nodeOf(kubectl, pod));
    const schedulerConfig = async () =>
        parse(await onHost("control-plane-1", "cat /etc/kubernetes/config/scheduler/*"));

    before(async () => {
        project = await Project.create();
        imageArchives = [await packTas(project)];
    });
    after(() => project.dispose());

    it("previews all its parts before there is a cluster", async () => {
        write({ demoPolicy: true });
        const changes = await project.preview();
        const parts = ["prometheus", "prometheus-adapter", "descheduler"].map((chart) => `Release test-tas-${chart}`);
        for (const part of [...parts, "Deployment test-tas", "TASPolicy test-tas-demo-policy"]) {
            assert.ok(changes.includes(`create ${part}` as never), `${part} is not in ${changes}`);
        }
    });

    it("comes up with its cluster in one run, and then previews empty", async () => {
        write({ ...WITHOUT_CHARTS, policies: { cool: { strategies } } });
        await project.up();
        kubectl = await project.kubectl();
        await serveMetrics(kubectl, metrics);
        assert.deepEqual(await project.preview(), []);
    });

    it("keeps the user's scheduler settings, and the scheduler's key secret", async () => {
        const { percentageOfNodesToScore, extenders } = await schedulerConfig();
        assert.equal(percentageOfNodesToScore, 100);
        const { keyData } = extenders[0].tlsConfig;
        const pemLine = Buffer.from(keyData, "base64").toString().split("\n")[1];
        const shared = await kubectl.run("get", "configmaps,pods", "--all-namespaces", "--output", "json");
        const readable = shared + project.transcript + project.storedState();
        assert.ok(!readable.includes(keyData) && !readable.includes(pemLine));
    });

    it("serves the scheduler's certificate and no other", async () => {
        const { urlPrefix, tlsConfig } = (await schedulerConfig()).extenders[0];
        const { hostname, port } = new URL(urlPrefix);
        const file = (key: string) => `<(base64 -d <<<${tlsConfig[key]})`;
        const call = (client: string) =>
            onHost(
                "control-plane-1",
                `cat ${file("caData")} >/run/tas-ca; cat ${file("certData")} ${file("keyData")} >/run/tas-client
                curl -s -o /dev/null -w '%{http_code}' -m 20 --cacert /run/tas-ca ${client} \
                    --resolve ${tlsConfig.serverName}:${port}:${hostname} https://${tlsConfig.serverName}:${port}/ || true`,
            );
        assert.equal(await call("--cert /run/tas-client"), "404");
        assert.equal(await call("--cert /var/lib/kubelet/pki/kubelet-client-current.pem"), "000");
        assert.equal(await call(""), "000");
    });

    it("prefers the best node under scheduleonmetric", async () => {
        for (const [best, other] of [
            [A, B],
            [B, A],
        ]) {
            // The label shows when TAS has read the metrics: it reads them all in one pass.
            Object.assign(metrics, { load: { [best]: 0.5, [other]: 3 }, heat: { [best]: 60, [other]: 20 } });
            await labelled(`${HOT}=over-50`, [best]);
            for (const number of [1, 2, 3]) assert.equal(await place(`to-${best}-${number}`), best);
        }
    });

    it("avoids even the best node when it breaks dontschedule", async () => {
        metrics.heat = { [A]: 20, [B]: 80 };
        await labelled(`${HOT}=over-70`, [B]);
        assert.equal(await place("avoids"), A);
        await kubectl.run("wait", "--for=condition=Ready", "pod/avoids", "--timeout=120s");
    });

    it("keeps a pod pending when all nodes break it, or its policy is missing, and lets other pods be", async () => {
        metrics.heat = { [A]: 80, [B]: 80 };
        await labelled(`${HOT}=over-70`, [A, B]);
        await submit(kubectl, "nowhere", "cool");
        await submit(kubectl, "misspelt", "col");
        await pendingBecause(kubectl, "nowhere", /2 Node violates/);
        await pendingBecause(kubectl, "misspelt", /filter.*404/);
        await kubectl.startPod("ordinary");
    });

    it("marks the nodes that break deschedule, until the strategy is removed", async () => {
        metrics.heat = { [A]: 95, [B]: 80 };
        await labelled("cool=violating", [A]);
        write({ ...WITHOUT_CHARTS, policies: { cool: { strategies: { labeling: strategies.labeling } } } });
        const changes = await project.up();
        assert.deepEqual([...new Set(changes.map((change) => change.split(" ")[1]))], ["TASPolicy"]);
        await labelled(`${HOT}=over-70`, [A, B]);
        await labelled("cool=violating", []);
    });

    it("switches off without a trace, and pods that opted in still run", async () => {
        write(false);
        const changes = await project.up();
        assert.deepEqual(
            changes.filter((change) => !change.startsWith("delete ")),
            ["update Member test-control-plane-1"],
        );
        assert.equal((await schedulerConfig()).extenders, undefined);
        assert.deepEqual((await kubectl.get("nodes", "--selector", HOT)).items, []);
        assert.deepEqual((await kubectl.get("customresourcedefinitions")).items, []);
        // Only the scheduler's own plugins judge it now, and they are what the autoscaler simulates.
        await nodeOf(kubectl, "misspelt");
    });
});
