import assert from "node:assert/strict";
import { mock } from "node:test";
import { provider, tearDown } from "../../components/cluster/lifecycle/teardown";
import { KubernetesApi } from "../../components/kubernetes/api";

const inputs = {
    api: { server: "https://127.0.0.1:1", caCertificate: "", certificate: "", key: "" },
    volumeDriver: "ours",
    deleteVolumes: false,
};
const AT_ONCE = { answer: 0, removal: 0 };

describe("a cluster's teardown", () => {
    let told: string[];
    const run = () => tearDown(inputs, AT_ONCE, (message) => told.push(message));
    const serve = (lists: Record<string, object[]>) => {
        mock.method(KubernetesApi.prototype, "list", async (path) => lists[path.split("/").at(-1)] ?? []);
        mock.method(KubernetesApi.prototype, "create", async () => ({}));
        const { mock: deletions } = mock.method(KubernetesApi.prototype, "delete", async () => {});
        return () => deletions.calls.map((call) => call.arguments[0]);
    };
    beforeEach(() => (told = []));
    afterEach(() => mock.restoreAll());

    it("lets a destroy go on when the API is dead, and says what may be left", async () => {
        mock.method(KubernetesApi.prototype, "list", () => Promise.reject(new Error("no answer")));
        await run();
        assert.match(told.join(), /no answer\. Load balancers and volumes .* stay in the cloud/);
    });

    it("stops a destroy while a load balancer stays, and touches no other Service", async () => {
        const service = (name, type) => ({ metadata: { namespace: "shop", name }, spec: { type } });
        const deleted = serve({ services: [service("web", "LoadBalancer"), service("db", "ClusterIP")] });
        await assert.rejects(run(), /Service shop\/web still there.*remove their finalizers/);
        assert.deepEqual(deleted(), ["/api/v1/namespaces/shop/services/web"]);
    });

    it("lifts the quotas of a destroy that was killed, once a refresh has seen them", async () => {
        const deleted = serve({ resourcequotas: [{ metadata: { namespace: "shop", name: "bar" } }] });
        const { props } = await provider.read("id", inputs);
        assert.equal((await provider.diff("id", props, inputs)).changes, true);
        await provider.update("id", props, inputs);
        assert.deepEqual(deleted(), ["/api/v1/namespaces/shop/resourcequotas/bar"]);
    });

    it("keeps volumes, and lists those of the cloud", async () => {
        const volume = (driver) => ({
            spec: {
                csi: { driver, volumeHandle: `${driver}-1` },
                claimRef: { namespace: "shop", name: "db" },
                persistentVolumeReclaimPolicy: "Delete",
            },
        });
        const deleted = serve({ persistentvolumes: [volume("ours"), volume("nfs")] });
        await run();
        assert.deepEqual([told, deleted()], [["These volumes stay in the cloud:\n  ours-1 shop/db"], []]);
    });
});
