import assert from "node:assert/strict";
import { mock } from "node:test";
import { provider } from "../../../components/cluster/elastic/renewal";
import { GENERATION_LABEL, SETTINGS_LABEL } from "../../../components/cluster/elastic/revision";
import { DEPLOYMENTS, REPLACE_LABEL } from "../../../components/keeper/protocol";
import { KubernetesApi } from "../../../components/kubernetes/api";
import { cordon, drain } from "../../../components/kubernetes/drain";
import { PLACEHOLDER_LABEL } from "../../../components/kubernetes/objects";
import { awsCluster, problemsOf, resourcesOf } from "../aws/support";
import { FakeApi, nodeOf } from "./support";

const NODES = "/api/v1/nodes";

describe("The renewal of an elastic pool", () => {
    let calls, world: FakeApi, deeds: string[], newNode: (name: string) => object;

    const renew = (changes: object = {}, had: object = { generation: 1 }) => {
        const rollout = { group: "batch", maxUnavailable: 2, drainTimeoutSeconds: 1 };
        const pool = {
            api: { server: "api" },
            rollout,
            taints: [],
            settings: "new",
            min: 0,
            max: 9,
            canGrow: true,
            joinSeconds: 0.2,
        };
        return provider.update("id", { revision: had }, { ...pool, revision: { generation: 2 }, ...changes });
    };

    beforeEach(() => {
        [world, deeds] = [new FakeApi(), []];
        newNode = (name) => nodeOf(name, "True", 0, { [GENERATION_LABEL]: "2", [SETTINGS_LABEL]: "new" });
        world.add(NODES, ...["a", "b", "c"].map((name) => nodeOf(name)));
        // An autoscaler and a keeper that act at once.
        calls = mock.method(KubernetesApi.prototype, "call" as never, async (method, path, body) => {
            const result = await world.call(method, path, body);
            while (world.list(NODES).length < (world.list(DEPLOYMENTS)[0]?.spec.replicas ?? 0)) {
                world.add(NODES, newNode(`new${deeds.push("add")}`));
            }
            if (body?.metadata?.labels?.[REPLACE_LABEL]) {
                world.objects.delete(path);
                world.add(NODES, newNode(`new${deeds.push(path.split("/").at(-1))}`));
            }
            return result;
        });
    });
    afterEach(() => calls.mock.restore());

    it("adds a batch first, as far as max leaves room, and leaves no placeholders", async () => {
        await renew({ max: 4 });
        assert.deepEqual(deeds, ["add", "a", "b", "c"]);
        assert.deepEqual(world.list(DEPLOYMENTS), []);
    });

    it("takes no old node while the added ones are unready", async () => {
        newNode = (name) => nodeOf(name, "False", 0, { [GENERATION_LABEL]: "2", [SETTINGS_LABEL]: "new" });
        await assert.rejects(renew(), /new1, new2 did not get Ready.*kept: 3/);
        assert.deepEqual(deeds, ["add", "add"]);
    });

    it("stops after a batch that stays unready, also when run again, and replaces that first once it is mended", async () => {
        const sound = newNode;
        newNode = (name) => nodeOf(name, "False", 0, { [GENERATION_LABEL]: "2", [SETTINGS_LABEL]: "faulty" });
        for (let run = 0; run < 2; run++) await assert.rejects(renew({ max: 3, settings: "faulty" }), /kept: 1/);
        assert.deepEqual(deeds, ["a", "b"]);
        newNode = sound;
        await renew({ max: 3 });
        assert.deepEqual(deeds, ["a", "b", "new1", "new2", "c"]);
    });

    it("ends no further node in a later run while a replacement has never joined", async () => {
        calls.mock.mockImplementation(async (method, path, body) => {
            const result = await world.call(method, path, body);
            if (body?.metadata?.labels?.[REPLACE_LABEL]) world.objects.delete(path);
            return result;
        });
        for (let run = 0; run < 3; run++) await assert.rejects(renew({ canGrow: false }), /it has 1 of 3 nodes/);
    });

    it("shows in a refresh once it was cut short, and is tidied away if it is no longer wanted", async () => {
        world.add(DEPLOYMENTS, { metadata: { name: "placeholders-batch-renewal" }, spec: { replicas: 3 } });
        await cordon(new KubernetesApi({} as never), "a");
        const { props } = await provider.read("id", { api: {}, rollout: { group: "batch" }, isUnderWay: false });
        assert.equal(props.isUnderWay, true);
        await renew({}, { generation: 2 });
        assert.deepEqual([deeds, world.list(DEPLOYMENTS), world.list(NODES)[0].spec.unschedulable], [[], [], false]);
    });

    it("gives up on a cloud that keeps making old machines", async () => {
        newNode = (name) => nodeOf(name);
        await assert.rejects(renew({ max: 3 }), /still start as the old ones did/);
    });

    it("replaces nothing when it is new, or asks for less than before", async () => {
        await provider.create({ revision: { generation: 2 } });
        await renew({}, { generation: 2, kubernetesVersion: "1.36.5" });
        assert.deepEqual(deeds, []);
    });

    it("drains no placeholder, nor a successor that tolerates the cordon", async () => {
        const pod = (name: string, labels?: object) => ({
            metadata: { name, uid: name, labels },
            spec: { tolerations: [{}] },
            status: {},
        });
        world.add("/api/v1/pods", pod("first"), pod("placeholder", { [PLACEHOLDER_LABEL]: "p" }));
        const create = async (_path, { metadata: { name } }) => {
            world.objects.delete(`/api/v1/pods/${name}`);
            world.add("/api/v1/pods", pod(`successor${deeds.push(name)}`));
        };
        await drain(Object.assign(new KubernetesApi(undefined), { create }), "a", 1);
        assert.deepEqual(deeds, ["first"]);
    });
});

describe("What renews an elastic pool", function () {
    this.timeout(60_000);
    const pool = (renewOn?: string, rest?: object) => ({ autoscale: { min: 0, max: 1, renewOn }, ...rest });

    it("is an upgrade or a generation, and a change of settings only if that is asked for", async () => {
        const pools = {
            usual: pool(undefined, { generation: 3 }),
            held: pool("generation"),
            eager: pool("change", { kubelet: { maxPods: 9, port: 1 } }),
            alike: pool("change", { kubelet: { port: 1, maxPods: 9 }, labels: { a: "b" } }),
            other: pool("change", { kubelet: { maxPods: 8, port: 1 } }),
        };
        const { ElasticRenewal } = await resourcesOf(() => awsCluster({ pools }));
        const revision = (name: string) => ElasticRenewal[`lab-${name}`].revision;
        assert.deepEqual(revision("usual"), { generation: 3, kubernetesVersion: "1.36.5" });
        assert.deepEqual(revision("held"), { generation: 1 });
        assert.deepEqual(revision("alike"), revision("eager"));
        assert.notEqual(revision("other").settings, revision("eager").settings);
        // A release that changed this would replace the machines of pools that renew on a change.
        assert.equal(revision("eager").settings, "10a536bb4e6850fd");
    });

    it("is never a reboot, and thresholds must be apart", () => {
        const pools = {
            a: pool(undefined, { reboot: "now" }),
            b: { autoscale: { min: 0, max: 1, load: { upPercent: 30 } } },
        };
        const problems = problemsOf(() => awsCluster({ pools })).join("\n");
        assert.match(problems, /pools\.a\.reboot: .*raise generation/);
        assert.match(problems, /pools\.b\.autoscale\.load\.downPercent: must be below upPercent/);
    });
});
