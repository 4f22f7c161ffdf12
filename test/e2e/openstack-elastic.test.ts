import assert from "node:assert/strict";
import { AUTOSCALER } from "../support/autoscaler";
import { ACCOUNT, ElasticCluster, eventually } from "../support/openstack/elastic-cluster";

describe(`Elastic pools on OpenStack, with ${AUTOSCALER ? "the real" : "a stand-in for the"} autoscaler`, () => {
    const cluster = new ElasticCluster();
    let strangerId: string;

    before(() =>
        cluster.start({
            base: { autoscale: { min: 1, max: 3 }, size: "small" },
            batch: { autoscale: { min: 0, max: 3 }, size: "small", taints: ["batch=true:NoSchedule"] },
        }),
    );
    after(() => cluster.stop());
    afterEach(async function () {
        if (this.currentTest.state === "failed") await cluster.showLogs();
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
        assert.deepEqual(await cluster.project.preview("--refresh"), []);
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

    it("has denied the autoscaler and the scaler nothing", async () => {
        assert.deepEqual(await cluster.deniedRequests(), []);
    });

    it("is destroyed, and leaves only the stranger", async () => {
        const { cloud, tenant, project } = cluster;
        await cluster.stopStandIns();
        await project.destroy();
        await eventually("Nova", async () =>
            assert.deepEqual(await cloud.inventory(tenant), { servers: ["test-batch-abcdef"] }),
        );
    });
});
