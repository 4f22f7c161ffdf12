import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { waitFor } from "../../../components/engine/wait";
import { isReady, POOL_LABEL } from "../../../components/kubernetes/objects";
import { AUTOSCALER, AutoscalerStandIn } from "../../support/autoscaler";
import { AwsCloud } from "../../support/aws/cloud";
import { DataPlane, TEST_ADDRESS } from "../../support/aws/data-plane";
import { awsStack, controllerImages, KEEPER } from "../../support/aws/stack";
import { onHost, pullThePlug } from "../../support/hosts";
import { type Kubectl, webServer } from "../../support/kubectl";
import { NodeMetrics } from "../../support/node-metrics";
import { Project } from "../../support/project";
import { reviewOf } from "../../support/review";

const SECONDS = 600;
const COOLDOWN_SECONDS = 120;
const UNREADY_SECONDS = 45;

describe(`An elastic pool's later life on moto, with ${AUTOSCALER ? "the real" : "a stand-in for the"} autoscaler`, function () {
    this.timeout(1_800_000);
    let cloud: AwsCloud, plane: DataPlane, project: Project, kubectl: Kubectl;
    let standIn: AutoscalerStandIn, metrics: NodeMetrics, stack, batch;

    const group = async () => (await cloud.call("autoscaling", "describe_auto_scaling_groups")).AutoScalingGroups[0];
    const machines = async () => (await group()).Instances.map(({ InstanceId }) => InstanceId).sort();
    const machineOf = ({ spec }) => spec.providerID.split("/").at(-1);
    const nodes = async (pool = "batch") => (await kubectl.get("nodes", `--selector=${POOL_LABEL}=${pool}`)).items;
    const inSystem = (...args: string[]) => kubectl.run("--namespace=kube-system", ...args);
    const keeperLog = () => inSystem("logs", "deployment/pool-keeper", "--timestamps");
    const up = (run = () => project.up() as Promise<unknown>) => (project.writeStack(stack), run()) as Promise<never>;
    const failedUp = () => up(() => project.failedUp());

    const settledAt = (size: number) =>
        waitFor(`${size} Ready nodes`, SECONDS, async () => {
            const found = await nodes();
            assert.deepEqual(found.map(isReady), Array(size).fill(true));
            assert.deepEqual(found.map(machineOf).sort(), await machines());
            return found;
        });

    const budget = (minAvailable: number) =>
        kubectl.apply({
            ...{ apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "web" } },
            spec: { selector: { matchLabels: { app: "web" } }, minAvailable },
        });

    /** What `work` gives, and what `look` saw meanwhile, whenever the API answered. */
    async function watching<T>(look: () => Promise<T>, work: Promise<unknown>) {
        const seen: T[] = [];
        const ended = work.then(Boolean, Boolean).then(() => true);
        do await look().then((sight) => seen.push(sight), Boolean);
        while (!(await Promise.race([ended, sleep(2000, false)])));
        return { seen, result: (await work) as never };
    }

    before(async () => {
        [cloud, project] = await Promise.all([AwsCloud.start(), Project.create()]);
        Object.assign(project.env, cloud.env);
        plane = await new DataPlane(cloud, await controllerImages(project)).start();
        const scaleDown = { idleSeconds: 30, unreadySeconds: 30, delayAfterAddSeconds: 0 };
        stack = {
            ...awsStack(project),
            kubernetesVersion: "1.33.4",
            autoscaler: { scanIntervalSeconds: 5, scaleDown },
        };
        batch = Object.assign(stack.pools.batch, { autoscale: { min: 2, max: 4 } });
        await up();
        kubectl = await project.kubectl();
        if (!AUTOSCALER) standIn = new AutoscalerStandIn(kubectl, cloud.scaledGroup("batch"));
        await settledAt(2);

        const labels = { app: "web" };
        const placement = {
            nodeSelector: { [POOL_LABEL]: "batch" },
            tolerations: [{ key: "batch", operator: "Exists" }],
        };
        const template = { metadata: { labels }, spec: webServer("web", placement) };
        const spec = { replicas: 2, selector: { matchLabels: labels }, template };
        await kubectl.apply({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec });
        await budget(1);
        await kubectl.run("rollout", "status", "deployment/web", `--timeout=${SECONDS}s`);
    });

    afterEach(async function () {
        if (this.currentTest.state !== "failed") return;
        console.log(await kubectl.run("get", "nodes,pods", "--all-namespaces", "--output=wide"), await keeperLog());
    });

    after(async () => {
        await standIn?.stop();
        metrics?.stop();
        await plane?.stop();
        cloud?.stop();
        rmSync(project.folder, { recursive: true });
    });

    it("says in a preview and in a review that an upgrade replaces its nodes", async () => {
        stack.kubernetesVersion = "1.34.3";
        const preview = await up(() => project.pulumi("preview"));
        assert.match(preview, /This drains and replaces the nodes of pool batch, for Kubernetes 1\.34\.3/);
        assert.match(
            JSON.stringify(await reviewOf(project)),
            /drains and replaces the autoscaled nodes of batch, 1 at a time, for Kubernetes 1\.34\.3/,
        );
    });

    it("is upgraded after the other nodes, new before old, and keeps a pod at work", async () => {
        const old = await machines();
        const look = async () => {
            const { items } = await kubectl.get("nodes,pods");
            const elastic = items.filter(({ metadata }) => metadata.labels[POOL_LABEL] === "batch");
            const others = items.filter((item) => item.kind === "Node" && !elastic.includes(item));
            return {
                othersUpgraded: others.every(({ status }) => status.nodeInfo.kubeletVersion.startsWith("v1.34.3")),
                cordoned: elastic.filter(({ spec }) => spec.unschedulable).length,
                working: elastic.filter((node) => isReady(node) && !node.spec.unschedulable).length,
                pods: items.filter((item) => item.kind === "Pod" && isReady(item) && !item.metadata.deletionTimestamp)
                    .length,
            };
        };
        const { seen } = await watching(look, up());
        const draining = seen.filter(({ cordoned }) => cordoned > 0);
        assert.ok(
            draining.length > 0 && draining.every(({ othersUpgraded, cordoned }) => othersUpgraded && cordoned === 1),
        );
        assert.equal(Math.min(...seen.map(({ working }) => working)), 2);
        assert.ok(seen.every(({ pods }) => pods > 0));
        for (const node of await nodes()) assert.match(node.status.nodeInfo.kubeletVersion, /^v1\.34\.3/);
        assert.deepEqual(
            (await machines()).filter((id) => old.includes(id)),
            [],
        );
        await settledAt(2);
        assert.deepEqual(await project.preview(), []);
    });

    it("keeps a machine whose pods a budget holds", async () => {
        const old = await machines();
        // Each node gets a pod.
        await kubectl.run("scale", "deployment/web", "--replicas=4");
        await kubectl.run("rollout", "status", "deployment/web", `--timeout=${SECONDS}s`);
        await budget(4);
        Object.assign(batch, { generation: 2, drainTimeoutSeconds: 15, autoscale: { min: 2, max: 2 } });
        assert.match(
            await failedUp(),
            /Gave up after 15 s waiting for the pods of \S+ to leave:\s+default\/web-.*budget/,
        );
        assert.deepEqual(await machines(), old);
        assert.ok((await nodes()).every(({ spec }) => !spec.unschedulable));
        await budget(1);
        await kubectl.run("scale", "deployment/web", "--replicas=2");
    });

    it("stops a new generation at the first replacement that stays unready, and resumes", async () => {
        const old = await machines();
        const kept = async () => (await machines()).filter((id) => old.includes(id));
        delete batch.drainTimeoutSeconds;
        stack.autoscaler.provisionTimeoutSeconds = 90;
        plane.givesPodNetwork = false;
        assert.match(await failedUp(), /the new nodes of pool batch: .* Old nodes that were kept: 1\./);
        assert.equal((await kept()).length, 1);

        const [replacement] = (await machines()).filter((id) => !old.includes(id));
        plane.givesPodNetwork = true;
        await plane.connectPods(replacement);
        delete stack.autoscaler.provisionTimeoutSeconds;
        await up();
        assert.deepEqual(await kept(), []);
        assert.ok((await machines()).includes(replacement));
        for (const { metadata } of await settledAt(2)) assert.equal(metadata.labels["pulumi-kubeadm/generation"], "2");
    });

    it("replaces nothing for new settings and policies", async () => {
        const old = await machines();
        batch.kubelet = { maxPods: 50 };
        batch.autoscale = {
            ...{ min: 2, max: 4 },
            load: { windowSeconds: 30, cooldownSeconds: COOLDOWN_SECONDS },
            heal: { unreadySeconds: UNREADY_SECONDS },
        };
        await up();
        assert.deepEqual(await machines(), old);
    });

    it("grows under sustained load to its limit, a step for each cool-down, although the keeper restarts", async () => {
        metrics = await NodeMetrics.start(kubectl, TEST_ADDRESS);
        metrics.used = 10;
        const stepTo = (size: number) =>
            waitFor(`the step to ${size}`, SECONDS, async () =>
                Date.parse(new RegExp(`(\\S+) batch: its load now holds ${size} `).exec(await keeperLog())[1]),
            );
        const grow = async () => {
            const first = await stepTo(3);
            await inSystem("delete", "pods", "--selector=app.kubernetes.io/name=pool-keeper");
            assert.ok((await stepTo(4)) - first >= (COOLDOWN_SECONDS - 5) * 1000);
            await settledAt(4);
        };
        const { seen } = await watching(async () => (await group()).DesiredCapacity, grow());
        assert.deepEqual(
            seen.filter((size, index) => size !== seen[index - 1]),
            [2, 3, 4],
        );
        await project.refresh();
        assert.deepEqual(await project.preview(), []);
    });

    it("replaces none while most of its hosts are cut off, nor when they come back", async () => {
        const old = await machines();
        const lost = old.slice(1);
        const rules = (verb: string) =>
            `iptables -t raw ${verb} PREROUTING -i eth0 -j DROP; iptables -t raw ${verb} OUTPUT -o eth0 -j DROP`;
        for (const host of lost) await onHost(plane.addressOf(host), rules("-I"));
        await waitFor("healing to halt", SECONDS, async () =>
            assert.match(await keeperLog(), /too many nodes are unready/),
        );
        await sleep(2 * UNREADY_SECONDS * 1000);
        assert.equal((await nodes()).filter(isReady).length, 1);
        for (const host of lost) await onHost(plane.addressOf(host), rules("-D"));
        await settledAt(4);
        assert.deepEqual(await machines(), old);
    });

    it("replaces a killed host, and no other", async () => {
        const [killed, ...others] = await machines();
        await pullThePlug(plane.addressOf(killed));
        await waitFor("its end", SECONDS, async () => assert.ok(!(await machines()).includes(killed)));
        await settledAt(4);
        assert.deepEqual(
            (await machines()).filter((id) => others.includes(id)),
            others,
        );
        assert.equal((await keeperLog()).match(/batch: replaced /g).length, 1);
    });

    it("shrinks to its minimum once the load is gone, and previews empty", async () => {
        metrics.used = 0.1;
        await settledAt(2);
        assert.deepEqual(await project.preview(), []);
    });

    it("replaces a machine that never joins, although the pool is at its minimum", async () => {
        stack.autoscaler.provisionTimeoutSeconds = 90;
        batch.autoscale.max = 2;
        await up();
        const old = await machines();
        const [lost] = await nodes();
        await onHost(plane.addressOf(machineOf(lost)), "systemctl stop kubelet");
        await kubectl.run("delete", "node", lost.metadata.name);
        await waitFor("its end", SECONDS, async () => assert.match(await keeperLog(), /which never joined/));
        await settledAt(2);
        assert.equal((await machines()).filter((id) => old.includes(id)).length, 1);
    });

    it("has denied the keeper nothing", async () => {
        const [controlPlane] = (await project.outputs()).controlPlaneAddresses;
        const log = await onHost(
            controlPlane,
            `grep -hF '"username":"${KEEPER}"' /var/log/kubernetes/audit/audit*.log`,
        );
        const events = log.split("\n").map((line) => JSON.parse(line));
        assert.ok(events.some(({ verb }) => verb === "delete"));
        const denied = events.filter(({ responseStatus }) => responseStatus?.code === 403);
        assert.deepEqual(
            denied.map(({ verb, requestURI }) => `${verb} ${requestURI}`),
            [],
        );
        assert.deepEqual((await cloud.record()).faults, []);
    });
});
