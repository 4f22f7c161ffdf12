import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { waitFor } from "../../../components/engine/wait";
import { onHost } from "../../support/hosts";
import type { Kubectl } from "../../support/kubectl";
import { Project } from "../../support/project";
import { nodeOf, packTas, pendingBecause, serveMetrics, submit, WITHOUT_CHARTS } from "../../support/tas";

const NODES = [1, 2, 3].map((number) => `control-plane-${number}`);
const HEALTH_CHECK = "curl --silent --fail --insecure https://127.0.0.1:10259/healthz";
const strategies = { dontschedule: { rules: [{ metricname: "heat", operator: "GreaterThan", target: 70 }] } };

const ALONE = `
const k8s = require("@pulumi/kubernetes");
const { TasPolicy, TelemetryAwareScheduling } = require("pulumi-kubeadm");
const provider = new k8s.Provider("existing", { kubeconfig: require("fs").readFileSync("kubeconfig", "utf8") });
const tas = new TelemetryAwareScheduling("tas", ${JSON.stringify(WITHOUT_CHARTS)}, { provider });
new TasPolicy("cool", ${JSON.stringify({ strategies })}, { provider, dependsOn: tas.service });
exports.extender = tas.schedulerExtender;`;

describe("Telemetry Aware Scheduling on three live control planes", () => {
    let project: Project;
    let alone: Project;
    let kubectl: Kubectl;
    let imageArchives: string[];
    const up = (telemetryAwareScheduling: unknown, config?: object) => {
        project.writeStack({
            kubernetesVersion: "1.34.3",
            infrastructure: { local: { imageArchives } },
            controlPlane: { count: 3, taints: [], scheduler: { config } },
            telemetryAwareScheduling,
        });
        return project.up();
    };
    const pods = async (selector: string) => (await kubectl.get("pods", "-n", "kube-system", "-l", selector)).items;
    const stateful = async () =>
        (await pods("component in (etcd,kube-apiserver)")).map((pod) => pod.status.containerStatuses[0].containerID);

    /** Checks that `change` rewrites all three schedulers, that two are ready throughout, and that no more happens. */
    async function rollsTheSchedulers(change: () => Promise<string[]>, usesConfig: boolean) {
        const before = await stateful();
        const done = change();
        let [running, fewestReady] = [true, 3];
        done.catch(() => {}).finally(() => (running = false));
        for (; running; await sleep(500)) {
            // A pod's status lags by up to its probe's period, so each scheduler is asked itself.
            const answers = await Promise.allSettled(NODES.map((node) => onHost(node, HEALTH_CHECK)));
            fewestReady = Math.min(fewestReady, answers.filter(({ status }) => status === "fulfilled").length);
        }
        // The cluster's provider comes and goes with the only add-on that uses it.
        assert.deepEqual(
            (await done).filter((step) => !/ test-tas| kubernetes test$/.test(step)),
            NODES.map((node) => `update Member test-${node}`),
        );
        assert.equal(fewestReady, 2);
        assert.deepEqual(await stateful(), before);
        const commands = (await pods("component=kube-scheduler")).map((pod) => pod.spec.containers[0].command.join());
        assert.deepEqual(
            commands.map((command) => command.includes("--config=")),
            NODES.map(() => usesConfig),
        );
    }

    before(async () => {
        [project, alone] = [await Project.create(), await Project.create(ALONE)];
        imageArchives = [await packTas(project)];
        await up(false);
        kubectl = await project.kubectl();
        await serveMetrics(kubectl, { heat: { [NODES[0]]: 80, [NODES[1]]: 20, [NODES[2]]: 80 } });
    });
    after(async () => {
        await alone.dispose().finally(() => project.dispose());
    });

    it("switches on, one scheduler at a time", async () => {
        await rollsTheSchedulers(() => up({ ...WITHOUT_CHARTS, policies: { cool: { strategies } } }), true);
        await sleep(3000);
        await submit(kubectl, "on", "cool");
        assert.equal(await nodeOf(kubectl, "on"), NODES[1]);
        const { items } = await kubectl.get("pods", "-n", "telemetry-aware-scheduling");
        assert.equal(new Set(items.map((pod) => pod.spec.nodeName)).size, 2);
    });

    it("is part of the manifest that kubeadm writes in an upgrade", async () => {
        const diff = await onHost(NODES[2], "kubeadm upgrade diff v1.34.99 --context-lines 99");
        assert.match(diff, /^\+ +image: .*kube-scheduler:v1\.34\.99$/m);
        assert.match(diff, /^ +- --config=\/etc\/kubernetes\/config\/scheduler\//m);
        assert.match(diff, /^ +- mountPath: \/etc\/kubernetes\/config\/scheduler$/m);
    });

    it("switches off, one scheduler at a time", () => rollsTheSchedulers(() => up(false), false));

    it("works alone, for schedulers that are given its extender", async () => {
        alone.write("kubeconfig", (await project.outputs()).kubeconfig);
        await alone.up();
        await up(false, { extenders: [(await alone.outputs()).extender] });
        await submit(kubectl, "alone", "cool");
        assert.equal(await nodeOf(kubectl, "alone"), NODES[1]);
    });

    it("is not trusted by the schedulers once it has a certificate from another authority", async () => {
        const { urn } = (await alone.resources()).find(({ urn }) => urn.endsWith("PrivateKey::tas-ca"));
        await alone.up(
            "--replace",
            urn,
            "--replace",
            urn.replace(/privateKey:PrivateKey/, "selfSignedCert:SelfSignedCert"),
        );
        // The old pods serve on for a few seconds.
        await waitFor("the old pods to go", 120, async () => {
            const { items } = await kubectl.get("pods", "-n", "telemetry-aware-scheduling");
            assert.ok(items.every(({ metadata }) => !metadata.deletionTimestamp));
        });
        await submit(kubectl, "untrusted", "cool");
        await pendingBecause(kubectl, "untrusted", /certificate signed by unknown authority/);
    });
});
