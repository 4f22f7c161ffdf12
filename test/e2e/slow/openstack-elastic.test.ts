import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { runOnHost } from "../../../components/infrastructure/local/hosts";
import { isReady } from "../../../components/kubernetes/objects";
import { AUTOSCALER } from "../../support/autoscaler";
import { onHost, pullThePlug } from "../../support/hosts";
import { NodeMetrics } from "../../support/node-metrics";
import { TEST_ADDRESS } from "../../support/openstack/data-plane";
import { ACCOUNT, ElasticCluster, eventually } from "../../support/openstack/elastic-cluster";

const COOLDOWN_SECONDS = 60;
const UNREADY_SECONDS = 40;

describe(`Elastic pools on OpenStack, with ${AUTOSCALER ? "the real" : "a stand-in for the"} autoscaler`, function () {
    this.timeout(1_500_000);
    const cluster = new ElasticCluster();
    const pools: Record<string, object> = {
        base: { autoscale: { min: 1, max: 3 }, size: "small" },
        batch: { autoscale: { min: 0, max: 3 }, size: "small", taints: ["batch=true:NoSchedule"] },
    };
    let strangerId: string, metrics: NodeMetrics;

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

    before(() => cluster.start(pools));
    after(() => (metrics?.stop(), cluster.stop()));

    afterEach(async function () {
        if (this.currentTest.state !== "failed" || !cluster.kubectl) return;
        for (const container of ["nova-scaler", "cluster-autoscaler"] as const) {
            console.log(await cluster.log(container, "--tail=40").catch(String));
        }
    });

    it("refuses spot servers, a missing autoscaler, an unknown flavor and a min beyond the quota", async () => {
        const pool = (autoscale: object, size = "small") => ({ autoscale: { min: 0, max: 20, ...autoscale }, size });
        assert.match(
            await cluster.refusal({ pools: { cheap: pool({ spot: true }) } }),
            /cheap.autoscale.spot: is not possible/,
        );
        assert.match(await cluster.refusal({ autoscaler: false }), /autoscaler: cannot be false on OpenStack/);
        const output = await cluster.refusal({ pools: { many: pool({ min: 10 }), odd: pool({}, "huge") } });
        assert.match(output, /pools.odd.size: there is no flavor "huge"/);
        assert.match(output, /quota.instances: 11 more are needed/);
    });

    it("has min nodes Ready when `pulumi up` ends, behind the workers' security groups", async () => {
        await cluster.up();
        const { api } = cluster.tenant;
        assert.equal((await cluster.kubectl.readyNodes()).filter((name) => name.startsWith("base-")).length, 1);
        await cluster.settle("base", 1);
        const [{ security_groups: ids }] = await cluster.ports("base");
        const groups = (await api.list("neutron", "/security-groups")).filter(({ id }) => ids.includes(id));
        assert.deepEqual(groups.map(({ name }) => name).sort(), ["test-nodes", "test-workers"]);
        const [server] = await cluster.servers("base");
        const serverGroups = await api.list<{ name; members }>("nova", "/os-server-groups");
        assert.deepEqual(serverGroups.find(({ name }) => name === "test-base.1").members, [server.id]);

        // It looks like one of the pool's, but is another cluster's.
        const metadata = { "pulumi-kubeadm:pool": "batch", "pulumi-kubeadm:cluster": "another" };
        const stranger = {
            name: "test-batch-abcdef",
            flavorRef: "small",
            imageRef: server.image.id,
            metadata,
            networks: "none",
        };
        const version = { "x-openstack-nova-api-version": "2.37" };
        strangerId = (await api.call("POST", "nova", "/servers", { server: stranger }, version))["server"].id;
    });

    it("keeps the autoscaler off a dead control plane", async () => {
        const { tolerations } = (await cluster.pod()).spec;
        const values = tolerations.filter(({ key }) => key?.endsWith("/unreachable")).map(({ value }) => value);
        assert.deepEqual(values, ["never"]);
    });

    it("grows from zero for pending pods, through an expired token, pages of one, 429 and 503", async () => {
        const { gateway, kubectl } = cluster;
        gateway.isTroubled = true;
        gateway.expireToken();
        await cluster.demand("batch", 2);
        const nodes = await cluster.settle("batch", 2);
        await kubectl.run("rollout", "status", "deployment/job-batch", "--timeout=120s");
        gateway.isTroubled = false;
        assert.ok(Object.values(gateway.seen).every(Boolean), JSON.stringify(gateway.seen));
        for (const { spec } of nodes) assert.ok(spec.taints.some(({ key }) => key === "batch"));
        assert.equal(await eventually("its log", () => kubectl.run("logs", "deployment/job-batch")), "job");
        await previewIsEmpty();
    });

    it("gave each server a token of its own for 20 minutes, which is in no state", async () => {
        const { items } = await cluster.kubectl.get(
            "-nkube-system",
            "secrets",
            "--field-selector=type=bootstrap.kubernetes.io/token",
        );
        for (const node of await cluster.nodes("batch")) {
            const { metadata, data } = items.find(
                ({ data }) => atob(data.description ?? "") === `Joins ${node.metadata.name}`,
            );
            const minutes = (Date.parse(atob(data.expiration)) - Date.parse(metadata.creationTimestamp)) / 60_000;
            assert.equal(Math.round(minutes), 20);
            assert.ok(!cluster.project.storedState().includes(atob(data["token-secret"])));
        }
        const may = await cluster.kubectl.attempt(
            "auth",
            "can-i",
            `--as=${ACCOUNT}`,
            "get",
            "secrets",
            "-nkube-system",
        );
        assert.equal(may.stdout.trim(), "no");
    });

    it("shrinks again, and refuses to delete a server that is not the pool's", async () => {
        await cluster.demand("batch", 0);
        const [ofBase] = await cluster.servers("base");
        for (const id of [strangerId, ofBase.id]) {
            const request = { id: "batch", nodes: [{ providerID: `openstack:///${id}` }] };
            await assert.rejects(cluster.scaler.call("NodeGroupDeleteNodes", request), /is not a server of batch/);
        }
        await cluster.settle("batch", 0);
    });

    it("reports a full quota and a failed boot, and keeps nothing of either", async () => {
        const { admin } = cluster.cloud;
        await setQuota(3);
        await cluster.demand("batch", 1);
        await reported("QuotaExceeded");
        const specs = "/flavors/small/os-extra_specs";
        await admin.call("POST", "nova", specs, { extra_specs: { "resources:VGPU": "1" } });
        await setQuota(10);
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
        const log = await runOnHost(cluster.plane.host("control-plane-1"), [
            "sh",
            "-c",
            "cat /var/log/kubernetes/audit/*.log",
        ]);
        const events = log
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line));
        assert.ok(events.some(({ verb, objectRef }) => verb === "create" && objectRef?.resource === "secrets"));
        const denied = events.filter(({ responseStatus }) => responseStatus?.code === 403);
        assert.deepEqual([...new Set(denied.map(({ verb, requestURI }) => `${verb} ${requestURI}`))], []);
    });

    it("is destroyed without its API, while the scaler still keeps min, and leaves only the stranger", async () => {
        const { cloud, tenant, plane, project } = cluster;
        await cluster.stopStandIns();
        plane.closeFloatingIps();
        await project.destroy();
        assert.match(project.transcript, /Gave up after 30 s waiting for the API/);
        await eventually("Cinder", async () =>
            assert.deepEqual(await cloud.inventory(tenant), { servers: ["test-batch-abcdef"] }),
        );
    });
});
