import assert from "node:assert/strict";
import fc from "fast-check";
import { Keeper } from "../../../components/keeper/keeper";
import { DEPLOYMENTS, MEMORY_NAME, POLICY_ANNOTATION, REPLACE_LABEL } from "../../../components/keeper/protocol";
import { KubernetesApi } from "../../../components/kubernetes/api";
import { isReady, POOL_LABEL } from "../../../components/kubernetes/objects";
import { QUICK } from "../../support/property";
import { FakeApi, nodeOf } from "./support";

const NODES = "/api/v1/nodes";
const HEAL = { unreadySeconds: 60, pauseSeconds: 100, maxUnreadyPercent: 40 };
const KEEP = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

/** A pool whose keeper is a new one in each round, so that it knows only what it has noted in the cluster. */
class World extends FakeApi {
    now = 0;
    readonly repairs = [];
    readonly api = Object.assign(new KubernetesApi(undefined), { call: this.call }) as unknown as KubernetesApi;

    constructor(size: number, heal: object | false = HEAL, min = 0) {
        super();
        const policy = { min, max: 9, drainTimeoutSeconds: 50, joinSeconds: 900, heal };
        const annotations = { [POLICY_ANNOTATION]: JSON.stringify(policy) };
        this.add(DEPLOYMENTS, {
            metadata: { name: "p", labels: { [POOL_LABEL]: "batch" }, annotations },
            spec: { replicas: 0 },
        });
        this.add("/api/v1/namespaces/kube-system/configmaps", { metadata: { name: MEMORY_NAME } });
        for (let index = 0; index < size; index++) this.add(NODES, nodeOf(`n${index}`));
    }

    node(name: string) {
        return this.objects.get(`${NODES}/${name}`);
    }

    set(status: string, ...names: string[]) {
        for (const name of names) this.node(name).status = nodeOf(name, status, this.now).status;
    }

    /** Gives the names of all nodes that have been replaced so far. */
    async pass(seconds: number) {
        const replace = async (id: string) => {
            const [name, nodes] = [id.split("/").at(-1), this.list(NODES)];
            const since = Date.parse(this.node(name).status.conditions[0].lastTransitionTime);
            const unready = nodes.filter((node) => !isReady(node)).map(({ metadata }) => metadata.name);
            this.repairs.push({ name, at: this.now, since, unready, of: nodes.length });
            this.add(NODES, nodeOf(`${name}+`, "True", this.now));
        };
        for (const end = this.now + seconds * 1000; this.now < end; this.now += 10_000) {
            await new Keeper(this.api, { replace }, () => {}).round(this.now);
        }
        return this.repairs.map(({ name }) => name);
    }
}

describe("Healing", () => {
    it("replaces unready nodes after their time, with a pause between", async () => {
        const world = new World(5);
        world.set("Unknown", "n1", "n3");
        assert.deepEqual(await world.pass(60), []);
        assert.deepEqual(await world.pass(100), ["n1"]);
        assert.deepEqual(await world.pass(30), ["n1", "n3"]);
        assert.equal(world.node("n1"), undefined);
    });

    it("never repairs more than it may, whatever fails and recovers", async () => {
        const events = fc.array(fc.tuple(fc.nat(), fc.constantFrom("True", "False", "Unknown"), fc.nat(90)), {
            minLength: 8,
        });
        let repairs = 0;
        await fc.assert(
            fc.asyncProperty(fc.integer({ min: 1, max: 9 }), events, async (size, events) => {
                const world = new World(size);
                for (const [index, status, seconds] of events) {
                    world.set(status, world.list(NODES)[index % size].metadata.name);
                    await world.pass(seconds);
                }
                for (const [index, { name, at, since, unready, of }] of world.repairs.entries()) {
                    assert.ok(unready.includes(name) && at - since >= HEAL.unreadySeconds * 1000);
                    assert.ok(unready.length === 1 || unready.length <= of * 0.4);
                    assert.ok(at - (world.repairs[index - 1]?.at ?? -Infinity) >= HEAL.pauseSeconds * 1000);
                }
                repairs += world.repairs.length;
            }),
            { ...QUICK, numRuns: 50 },
        );
        assert.ok(repairs > 30, `only ${repairs} repairs were tried`);
    });

    it("halts for a fault, keeps the autoscaler off its nodes, and gives the last one time to come back", async () => {
        const world = new World(4);
        world.node("n2").metadata.annotations = { [KEEP]: "true" };
        const kept = () => world.list(NODES).map(({ metadata }) => metadata.annotations?.[KEEP] === "true");
        world.set("Unknown", "n0", "n1", "n2");
        await world.pass(600);
        assert.deepEqual(kept(), [true, true, true, false]);
        world.set("True", "n1", "n2");
        assert.deepEqual(await world.pass(50), []);
        assert.deepEqual(kept(), [true, false, true, false]);
        assert.deepEqual(await world.pass(30), ["n0"]);
    });

    it("halts for a fault of the rest of the cluster", async () => {
        const world = new World(1);
        world.add(NODES, nodeOf("other", "Unknown", 0, { [POOL_LABEL]: "web" }));
        world.set("Unknown", "n0");
        assert.deepEqual(await world.pass(600), []);
    });

    it("waits for a drain until its limit, and gives back a node that recovers meanwhile", async () => {
        const world = new World(3);
        world.add("/api/v1/pods", { metadata: { name: "stuck", uid: "stuck" }, spec: {}, status: {} });
        world.set("False", "n0");
        assert.deepEqual(await world.pass(100), []);
        assert.equal(world.node("n0").spec.unschedulable, true);
        world.set("True", "n0");
        await world.pass(10);
        assert.equal(world.node("n0").spec.unschedulable, false);
        world.set("False", "n0");
        assert.deepEqual(await world.pass(160), ["n0"]);
    });

    it("spares a node that somebody has cordoned", async () => {
        const world = new World(3);
        world.node("n0").spec.unschedulable = true;
        world.set("Unknown", "n0");
        assert.deepEqual(await world.pass(600), []);
        assert.equal(world.node("n0").metadata.annotations[KEEP], "true");
    });

    it("takes a node that is starting for no fault", async () => {
        const world = new World(2);
        world.set("Unknown", "n0");
        await world.pass(30);
        world.add(NODES, nodeOf("new", "False", world.now));
        world.node("new").metadata.creationTimestamp = new Date(world.now).toISOString();
        assert.deepEqual(await world.pass(40), ["n0"]);
    });

    it("ends no machine for a node that has taken another's provider ID", async () => {
        const world = new World(5);
        world.node("n0").spec.providerID = "cloud:///zone/n1";
        world.set("Unknown", "n0");
        assert.deepEqual(await world.pass(600), []);
    });

    it("replaces a machine that never joins a pool below its min", async () => {
        const world = new World(1, HEAL, 2);
        const replaced = [];
        const cloud = {
            machinesOf: async () => ["c:///n0", "c:///mute"],
            replace: async (id) => void replaced.push(id),
        };
        const keeper = new Keeper(world.api, cloud, () => {});
        for (const now of [0, 890_000]) await keeper.round(now);
        assert.deepEqual(replaced, []);
        await keeper.round(900_000);
        assert.deepEqual(replaced, ["c:///mute"]);
    });

    it("when off, replaces only elastic nodes that ask for it", async () => {
        const world = new World(3, false);
        world.add(NODES, nodeOf("static", "True", 0, { "pulumi-kubeadm/elastic": undefined }));
        world.set("Unknown", "n0");
        for (const name of ["n1", "static"]) world.node(name).metadata.labels[REPLACE_LABEL] = "true";
        assert.deepEqual(await world.pass(600), ["n1"]);
        assert.equal(world.node("n0").metadata.annotations, undefined);
    });
});
