import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { createMetricsServer } from "../../../components/addons/metrics-server";
import { createPodNetwork } from "../../../components/addons/network/pod-network";
import { validateCluster } from "../../../components/cluster/spec/validate";
import { releasesOf } from "./support";

const podCidr = "172.20.0.0/16";

function foundationOf(args: object, traits: object = {}) {
    const infrastructure = {
        problems: [],
        traits: { nodeCidrs: {}, defaultCni: "cilium", ...traits },
        checkCluster: () => [],
    };
    const validated = validateCluster("lab", { kubernetesVersion: "1.36.5", infrastructure, ...args });
    return { ...validated, infrastructure, site: { mtu: pulumi.output(1450) } };
}

function networkOf(network: object) {
    const foundation = foundationOf({ network: { podCidr, ...network } });
    return releasesOf((opts) => createPodNetwork(foundation.plan.cni, foundation, opts));
}

describe("a pod network", () => {
    it("gets kubeadm's range, and the MTU in the sense that its chart means", async () => {
        const { cilium } = await networkOf({});
        assert.deepEqual([cilium.values.ipam.mode, cilium.values.MTU], ["kubernetes", 1450]);
        const { flannel } = await networkOf({ cni: "flannel" });
        assert.deepEqual([flannel.values.podCidr, flannel.values.flannel.mtu], [podCidr, 1450]);
        const { ipPools, mtu } = (await networkOf({ cni: "calico" })).calico.values.installation.calicoNetwork;
        assert.deepEqual([ipPools, mtu], [[{ cidr: podCidr, encapsulation: "VXLAN" }], 1400]);
    });

    it("leaves the MTU to Calico when a cloud reports none", async () => {
        const foundation = { ...foundationOf({}), site: { mtu: pulumi.output(0) } };
        const { calico } = await releasesOf((opts) => createPodNetwork("calico", foundation, opts));
        assert.equal(calico.values.installation.calicoNetwork.mtu, undefined);
    });

    it("waits for no node, and is never uninstalled for being slow", async () => {
        const { cilium } = await networkOf({});
        assert.deepEqual([cilium.skipAwait, cilium.atomic], [true, false]);
    });

    it("takes the user's MTU and values over its own", async () => {
        const { values } = (await networkOf({ mtu: 9000, helm: { values: { operator: { replicas: 3 } } } })).cilium;
        assert.deepEqual([values.MTU, values.operator], [9000, { replicas: 3, rollOutPods: true }]);
    });

    it("takes both of Calico's charts from a mirror, and only one before 3.32", async () => {
        const helm = { repository: "oci://mirror.example.org/charts/", version: "v3.32.0" };
        const releases = Object.values(await networkOf({ cni: "calico", helm }));
        assert.deepEqual(
            releases.map(({ chart, version }) => `${chart} ${version}`),
            [
                "oci://mirror.example.org/charts/crd.projectcalico.org.v1 v3.32.0",
                "oci://mirror.example.org/charts/tigera-operator v3.32.0",
            ],
        );
        assert.deepEqual(Object.keys(await networkOf({ cni: "calico", helm: { version: "v3.31.7" } })), ["calico"]);
    });

    it("opens its own tunnel's port, and no other's", () => {
        const tunnels = (cni: string) =>
            foundationOf({ network: { cni } })
                .plan.traffic.filter(({ purpose }) => /VXLAN/.test(purpose))
                .map(({ protocol, ports }) => `${protocol} ${ports[0]}`);
        assert.deepEqual(["cilium", "calico", "flannel", "none"].map(tunnels), [
            ["udp 8472"],
            ["udp 4789"],
            ["udp 8472"],
            [],
        ]);
    });

    it("refuses settings that would do nothing", () => {
        assert.throws(() => foundationOf({ network: { cni: "none", mtu: 1400 } }), /network.mtu: has no effect/);
        assert.throws(() => foundationOf({ network: { crdChart: "crds" } }), /network.crdChart: has no effect/);
    });
});

describe("metrics-server", () => {
    const releaseOf = async (args: object, traits?: object) =>
        (await releasesOf((opts) => createMetricsServer(foundationOf(args, traits), () => opts)))["metrics-server"];

    it("is on by default, and skips no verification", async () => {
        const { values } = await releaseOf({});
        assert.equal(values.apiService.insecureSkipTLSVerify, false);
        assert.doesNotMatch(JSON.stringify(values), /kubelet-insecure-tls/);
    });

    it("lets the autoscaler remove its node", async () => {
        const { podAnnotations } = (await releaseOf({})).values;
        assert.equal(podAnnotations["cluster-autoscaler.kubernetes.io/safe-to-evict"], "true");
    });

    it("is off where it could not run, unless asked for", async () => {
        assert.equal(await releaseOf({ metricsServer: false }), undefined);
        assert.equal(await releaseOf({}, { offline: true }), undefined);
        assert.equal(await releaseOf({ network: { cni: "none" } }), undefined);
        assert.equal((await releaseOf({ metricsServer: true }, { offline: true })).skipAwait, false);
        assert.equal((await releaseOf({ metricsServer: true, network: { cni: "none" } })).skipAwait, true);
    });
});
