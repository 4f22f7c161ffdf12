import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isReady } from "../../../components/kubernetes/objects";
import { AUTOSCALER } from "../../support/autoscaler";
import { onHost, pullThePlug } from "../../support/hosts";
import { NodeMetrics } from "../../support/node-metrics";
import { TEST_ADDRESS } from "../../support/openstack/data-plane";
import { ElasticCluster, eventually } from "../../support/openstack/elastic-cluster";

const COOLDOWN_SECONDS = 60;
const UNREADY_SECONDS = 40;

describe(`The life of elastic pools on OpenStack, with ${AUTOSCALER ? "the real" : "a stand-in for the"} autoscaler`, function () {
    this.timeout(1_500_000);
    const cluster = new ElasticCluster();
    const pools: Record<string, object> = {
        base: { autoscale: { min: 1, max: 3 }, size: "small" },
        batch: { autoscale: { min: 0, max: 3 }, size: "small", taints: ["batch=true:NoSchedule"] },
    };
    let metrics: NodeMetrics;

    const previewIsEmpty = async () => assert.deepEqual(await cluster.project.preview("--refresh"), []);
    const idsOf = async (pool: string) => (await cluster.servers(pool)).map(({ id }) => id).sort();
    const addressOf = (id: string) => cluster.plane.hosts.get(id).address;
    const setQuota = (instances: number) =>
        cluster.cloud.admin.call("PUT", "nova", `/os-quota-sets/${cluster.tenant.projectId}`, {
            quota_set: { instances, force: true },
        });

    /** Waits until the autoscaler has been told of this failure. */
    const reported = (code: string) =>
        eventually(code, async () => {
            const told = AUTOSCALER ? await cluster.log("cluster-autoscaler") : cluster.failures;
            assert.ok(told.includes(code), `the autoscaler has not heard of ${code}`);
        });

    before(async () => {
        await cluster.start(pools);
        await cluster.up();
    });
    after(() => (metrics?.stop(), cluster.stop()));
    afterEach(async function () {
        if (this.currentTest.state === "failed") await cluster.showLogs();
    });

    it("reports a full quota and a failed boot, and keeps nothing of either", async () => {
        const { admin } = cluster.cloud;
        await setQuota(2);
        await cluster.demand("batch", 1);
        await reported("QuotaExceeded");
        // A call that is under way would see the old flavor and the new quota, and succeed.
        await cluster.demand("batch", 0);
        await cluster.settle("batch", 0);

        const specs = "/flavors/small/os-extra_specs";
        await admin.call("POST", "nova", specs, { extra_specs: { "resources:VGPU": "1" } });
        await setQuota(10);
        await cluster.demand("batch", 1);
        await reported("NoCapacity");
        await cluster.demand("batch", 0);
        await cluster.settle("batch", 0);
        await admin.call("DELETE", "nova", `${specs}/resources:VGPU`);
    });

    it("makes no server twice and leaks none when the scaler is killed in the middle of a create", async () => {
        const { gateway } = cluster;
        let held = gateway.holdNextCreate();
        await cluster.demand("batch", 1);
        const arriveLate = await held;
        await cluster.killScaler();
        assert.equal((await arriveLate()).status, 202);
        await cluster.settle("batch", 1);

        held = gateway.holdNextCreate();
        await cluster.demand("batch", 2);
        const arriveTooLate = await held;
        await cluster.killScaler();
        await cluster.settle("batch", 2);
        assert.equal((await arriveTooLate()).status, 400);
        assert.equal((await cluster.log("nova-scaler")).match(/^Made /gm).length, 1);
        assert.doesNotMatch(await cluster.log("nova-scaler"), /Deleting/);
        await previewIsEmpty();
    });

    it("keeps its servers through a change, and boots new ones from a volume", async () => {
        const before = await idsOf("batch");
        cluster.stack.openstack.rootVolume = { sizeGb: 2 };
        Object.assign(pools.batch, { labels: { tier: "cheap" } });
        await cluster.up();
        assert.deepEqual(await idsOf("batch"), before);

        await cluster.demand("batch", 3);
        const nodes = await cluster.settle("batch", 3);
        assert.deepEqual(
            nodes.map(({ metadata }) => metadata.labels.tier),
            ["cheap", "cheap", "cheap"],
        );
        assert.equal((await cluster.tenant.api.list("cinder", "/volumes")).length, 1);
    });

    it("removes a pool with its servers, ports and volumes, while pods still ask for it", async () => {
        delete pools.batch;
        await cluster.up();
        assert.deepEqual(
            [await cluster.nodes("batch"), await cluster.servers("batch"), await cluster.ports("batch")],
            [[], [], []],
        );
        await eventually("Cinder", async () =>
            assert.deepEqual(await cluster.tenant.api.list("cinder", "/volumes"), []),
        );
        await cluster.settle("base", 1);
    });

    it("renews its nodes for a new generation", async () => {
        const [old] = await idsOf("base");
        const load = { windowSeconds: 20, cooldownSeconds: COOLDOWN_SECONDS };
        const autoscale = { min: 1, max: 3, load, heal: { unreadySeconds: UNREADY_SECONDS } };
        Object.assign(pools.base, { generation: 2, autoscale });
        await cluster.up();
        await cluster.settle("base", 1);
        assert.notDeepEqual(await idsOf("base"), [old]);
    });

    it("grows under sustained load to its max, a step for each cool-down and never back", async () => {
        metrics = await NodeMetrics.start(cluster.kubectl, TEST_ADDRESS);
        const since = `--since-time=${new Date().toISOString()}`;
        metrics.used = 10;
        await cluster.settle("base", 3);
        await previewIsEmpty();

        const log = await cluster.log("nova-scaler", "--timestamps", since);
        const steps = [...log.matchAll(/(\S+) base: its load now holds (\d+)/g)];
        assert.deepEqual(
            steps.map(([, , size]) => size),
            ["2", "3"],
        );
        assert.ok(Date.parse(steps[1][1]) - Date.parse(steps[0][1]) >= (COOLDOWN_SECONDS - 5) * 1000);
        assert.deepEqual(log.match(/Made|Deleting/g), ["Made", "Made"]);
    });

    it("replaces none while most of its hosts are cut off, nor when they come back", async () => {
        const ids = await idsOf("base");
        const rules = (verb: string) =>
            `iptables -t raw ${verb} PREROUTING -i eth0 -j DROP; iptables -t raw ${verb} OUTPUT -o eth0 -j DROP`;
        for (const id of ids.slice(1)) await onHost(addressOf(id), rules("-I"));
        await eventually("healing to halt", async () =>
            assert.match(await cluster.log("nova-scaler"), /too many nodes are unready/),
        );
        await sleep(2 * UNREADY_SECONDS * 1000);
        assert.equal((await cluster.nodes("base")).filter(isReady).length, 1);
        for (const id of ids.slice(1)) await onHost(addressOf(id), rules("-D"));
        await cluster.settle("base", 3);
        assert.deepEqual(await idsOf("base"), ids);
    });

    it("replaces a killed host, and no other", async () => {
        const [killed, ...others] = await idsOf("base");
        await pullThePlug(addressOf(killed));
        await eventually("its end", async () => assert.ok(!(await idsOf("base")).includes(killed)));
        await cluster.settle("base", 3);
        assert.deepEqual(
            (await idsOf("base")).filter((id) => others.includes(id)),
            others,
        );
        await previewIsEmpty();
    });

    it("has denied the autoscaler and the scaler nothing", async () => {
        assert.deepEqual(await cluster.deniedRequests(), []);
    });

    it("is destroyed without its API, while the scaler still keeps min, and leaves the project empty", async () => {
        const { cloud, tenant, plane, project } = cluster;
        await cluster.stopStandIns();
        plane.closeFloatingIps();
        await project.destroy();
        assert.match(project.transcript, /Gave up after 30 s waiting for the API/);
        await eventually("Cinder", async () => assert.deepEqual(await cloud.inventory(tenant), {}));
    });
});
