import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { sweep } from "../../../components/infrastructure/openstack/elastic/sweep";
import { KEYS } from "../../../components/infrastructure/openstack/scaler/fleet";
import { handlersOf } from "../../../components/infrastructure/openstack/scaler/service";
import { FakeCloud, poolSettings, quietly } from "./fake-cloud";

const test = (title: string, body: () => Promise<unknown>) => it(title, quietly(body));
const idOf = (server) => `openstack:///${server.id}`;
const counts = (cloud: FakeCloud) => [cloud.servers.length, cloud.ports.length];
const errorsOf = (pool) => pool.instances.flatMap(({ status }) => status.errorInfo ?? []);

async function running(settings = {}) {
    const cloud = new FakeCloud([poolSettings(settings)]);
    const scaler = await cloud.start();
    return { cloud, scaler, pool: scaler.pools[0] };
}

/** Like one of the pool's in all but its cluster. */
function addStranger(cloud: FakeCloud) {
    const metadata = { [KEYS.cluster]: "another", [KEYS.pool]: "batch" };
    const stranger = { id: randomUUID(), name: "prod-batch-abcdef", status: "ACTIVE", metadata };
    cloud.servers.push(stranger);
    cloud.ports.push({ id: randomUUID(), name: "prod-batch-123abc", device_id: "", description: "Of another" });
    return stranger;
}

describe("The Nova scaler", () => {
    test("gives each server its name, its address and a token of its own", async () => {
        const { cloud } = await running({ min: 2 });
        const told = cloud.servers.map(({ user_data }) => gunzipSync(Buffer.from(user_data, "base64")).toString());
        for (const [index, { name }] of cloud.servers.entries()) {
            assert.match(name, /^prod-batch-[\da-f]{6}$/);
            assert.ok(
                told[index].includes(` ${name.slice(5)} 10.10.0.${index + 2} "openstack:///$id" token-${index + 1}`),
            );
        }
        assert.deepEqual(cloud.ports[0].security_groups, ["workers"]);
        assert.deepEqual(counts(cloud), [2, 2]);
    });

    test("boots from a volume that goes with its server", async () => {
        const [server] = (await running({ min: 1, rootVolume: { sizeGb: 30, type: "ssd" } })).cloud.servers;
        const [{ uuid, volume_size, volume_type, delete_on_termination }] = server.block_device_mapping_v2;
        assert.deepEqual(
            [server.imageRef, uuid, volume_size, volume_type, delete_on_termination],
            [undefined, "2", 30, "ssd", true],
        );
    });

    test("spreads over zones and server groups, and shuns a zone that has no room", async () => {
        const { cloud, scaler, pool } = await running({ min: 3, zones: ["a", "b", "c"], serverGroupIds: ["x", "y"] });
        const places = () => cloud.servers.map((server) => server.availability_zone + server.hints.group);
        assert.deepEqual(places(), ["ax", "by", "cx"]);

        Object.assign(cloud.servers[1], { status: "ERROR", fault: { message: "No valid host was found." } });
        await scaler.round();
        assert.equal(errorsOf(pool)[0].instanceErrorClass, "outOfResources");
        await pool.remove([idOf(cloud.servers[1])]);
        await cloud.run(scaler);
        assert.deepEqual(places(), ["ax", "cx", "ay"]);
    });

    test("leaves a server that breaks after its boot to be drained", async () => {
        const { cloud, scaler, pool } = await running({ min: 1 });
        Object.assign(cloud.servers[0], { status: "ERROR", "OS-SRV-USG:launched_at": "2026-01-01" });
        await scaler.round();
        assert.deepEqual([errorsOf(pool), pool.size], [[], 1]);
    });

    test("reports a full quota, keeps no port for it, and pauses before it tries again for min", async () => {
        const cloud = new FakeCloud([poolSettings({ min: 1 })]);
        cloud.intercept = (call) => (call === "POST /servers" ? [403, "Quota exceeded for cores"] : undefined);
        const scaler = await cloud.start();
        const [pool] = scaler.pools;
        assert.equal(errorsOf(pool)[0].errorCode, "QuotaExceeded");

        cloud.intercept = undefined;
        await pool.remove([pool.instances[0].id]);
        await cloud.run(scaler, 2);
        assert.deepEqual(counts(cloud), [0, 0]);
        await cloud.run(scaler, 1);
        assert.deepEqual(counts(cloud), [1, 1]);
    });

    test("reports a retired flavor, which holds up no other pool", async () => {
        const cloud = new FakeCloud([poolSettings({ min: 1, size: "gone" }), poolSettings({ name: "web", min: 1 })]);
        const { pools } = await cloud.start();
        assert.match(errorsOf(pools[0])[0].errorMessage, /there is no flavor "gone"/);
        assert.match(cloud.servers[0].name, /^prod-web-/);
    });

    test("stays within max, and gives up only servers that do not exist", async () => {
        const { pool } = await running({ min: 1, max: 3 });
        assert.throws(() => pool.grow(3), /it has 1 of at most 3/);
        pool.grow(2);
        assert.throws(() => pool.cancel(3), /cannot give up 3/);
        pool.cancel(2);
        assert.equal(pool.size, 1);
    });

    test("touches no server or port of another, and keeps one of its own that was renamed", async () => {
        const { cloud, scaler, pool } = await running({ min: 1 });
        const [own, stranger] = [cloud.servers[0], addStranger(cloud)];
        own.name = "pet";
        await cloud.run(scaler);
        await assert.rejects(pool.remove([idOf(own), idOf(stranger)]), /is not a server of batch/);
        await assert.rejects(scaler.replace(idOf(stranger)), /is not a server of an elastic pool/);
        assert.deepEqual([cloud.servers, cloud.ports.length], [[own, stranger], 2]);
    });

    test("replaces a server once, however often it is asked, and deletes only the Node of that one", async () => {
        const { cloud, scaler, pool } = await running({ max: 2 });
        pool.grow(2);
        await scaler.round();
        const [old, kept, stranger] = [...cloud.servers, addStranger(cloud)];
        cloud.nodes = [old, kept, stranger].map((one) => ({ name: one.id, providerId: idOf(one) }));
        await Promise.all([scaler.replace(idOf(old)), scaler.replace(idOf(old))]);
        assert.equal(pool.size, 2);
        await cloud.run(scaler);
        await scaler.replace(idOf(old));
        assert.deepEqual([pool.size, ...counts(cloud)], [2, 3, 3]);
        assert.deepEqual(
            cloud.nodes.map(({ name }) => name),
            [kept.id, stranger.id],
        );
    });

    test("repeats a deletion that Nova accepted and did not carry out", async () => {
        const { cloud, scaler, pool } = await running();
        pool.grow(1);
        await scaler.round();
        cloud.intercept = (call) => (call.startsWith("DELETE /servers") ? [204] : undefined);
        await pool.remove([idOf(cloud.servers[0])]);
        cloud.intercept = undefined;
        await cloud.run(scaler);
        assert.deepEqual(counts(cloud), [0, 0]);
    });

    test("reports a Nova that keeps failing, and stops asking it", async () => {
        const { cloud, scaler, pool } = await running();
        cloud.intercept = (call) => (call === "POST /servers" ? [500] : undefined);
        pool.grow(1);
        await cloud.run(scaler, 8);
        assert.deepEqual([errorsOf(pool)[0].errorCode, ...counts(cloud)], ["CreateFailed", 0, 0]);
    });

    test("does not take a login that has gone for a server that has", async () => {
        const { cloud, scaler } = await running({ min: 1 });
        cloud.intercept = (call) => [call === "POST /auth/tokens" ? 404 : 401];
        await assert.rejects(scaler.replace(idOf(cloud.servers[0])));
    });

    test("describes an empty pool with the zone that a pod's volume asks for", async () => {
        for (const [zones, zone] of [
            [[], "nova"],
            [["a", "b"], "a"],
        ]) {
            const { scaler } = await running({ zones });
            const { nodeInfo } = (await handlersOf(scaler, () => {}).NodeGroupTemplateNodeInfo({
                id: "batch",
            } as never)) as never;
            assert.equal(nodeInfo["metadata"]["labels"]["topology.cinder.csi.openstack.org/zone"], zone);
        }
    });

    test("deletes for good a server that the cloud keeps after its deletion", async () => {
        const { cloud, scaler, pool } = await running();
        pool.grow(1);
        await scaler.round();
        cloud.servers[0].status = "SOFT_DELETED";
        await cloud.run(scaler);
        assert.deepEqual(counts(cloud), [0, 0]);
    });

    for (const arrives of [true, false]) {
        test(`makes no server twice after a kill, if the call ${arrives ? "arrives late" : "is lost"}`, async () => {
            const cloud = new FakeCloud([poolSettings({ min: 1 })]);
            let held: () => unknown;
            cloud.intercept = (call, serve) => (call === "POST /servers" ? ((held = serve), [504]) : undefined);
            await cloud.start();
            cloud.intercept = undefined;

            const successor = await cloud.start();
            assert.deepEqual([successor.pools[0].size, ...counts(cloud)], [1, 0, 1]);
            if (arrives) held();
            await cloud.run(successor);
            held();
            assert.deepEqual(counts(cloud), [1, 1]);
        });
    }

    test("ends with exactly min servers and their ports, whatever fails on the way", async () => {
        const fault = fc.constantFrom("none", "none", "none", "expire", "429", "503", "served, then 503", "kill");
        const property = fc.asyncProperty(fc.array(fault, { maxLength: 60, size: "max" }), async (faults) => {
            const cloud = new FakeCloud([poolSettings({ min: 5 })]);
            let isKilled = false;
            cloud.intercept = (_call, serve) => {
                if (isKilled) return [500];
                const next = faults.shift() ?? "none";
                if (next === "expire") cloud.token = randomUUID();
                if (next === "kill" || next.startsWith("served")) serve();
                isKilled = next === "kill";
                return isKilled ? [500] : /\d+/.test(next) ? [Number(next.slice(-3))] : undefined;
            };
            let scaler;
            for (let calm = 0; calm < 8; calm = faults.length > 0 ? 0 : calm + 1) {
                if (isKilled) [scaler, isKilled] = [undefined, false];
                await (scaler?.round() ?? cloud.start().then((started) => (scaler = started))).catch(() => {});
                assert.ok(cloud.servers.length <= 5);
                cloud.now += 30_000;
            }
            assert.deepEqual(counts(cloud), [5, 5]);
        });
        await fc.assert(property, { seed: 8, numRuns: 60 });
    });

    test("makes no server for a pool that is removed under its hands", async () => {
        const { cloud, scaler, pool } = await running();
        pool.grow(2);
        cloud.intercept = (call) => void (call === "POST /ports" && (cloud.pools = []));
        await scaler.round();
        assert.deepEqual(counts(cloud), [0, 0]);
    });

    test("tells the autoscaler nothing once the cloud has long been silent", async () => {
        const { cloud, scaler } = await running();
        cloud.now += 200_000;
        assert.throws(() => scaler.pools, /no recent list/);
    });
});

describe("Sweeping elastic servers", () => {
    test("deletes those of one pool, or of all, and no others", async () => {
        const cloud = new FakeCloud([poolSettings({ min: 3 }), poolSettings({ name: "batch-2", min: 2 })]);
        await cloud.start();
        const stranger = addStranger(cloud);
        await sweep(await cloud.fleet(), "batch", 0);
        assert.deepEqual(counts(cloud), [3, 3]);
        await sweep(await cloud.fleet(), undefined, 0);
        assert.deepEqual([cloud.servers, cloud.ports.length], [[stranger], 1]);
    });
});
