import assert from "node:assert/strict";
import { waitFor } from "../../../components/engine/wait";
import { factsFor } from "../../../components/node/versions";
import { onHost } from "../../support/hosts";
import type { Kubectl } from "../../support/kubectl";
import { type Mirror, startMirror } from "../../support/mirror";
import { Project } from "../../support/project";
import { built, CHARTS, flannelImage, metricsServerImage } from "../../support/upstream";

/** This machine's address on the hosts' network. */
const SITE = "10.77.0.2";
const kubernetesVersion = "1.34.3";
const { containerd, runc } = factsFor(kubernetesVersion);

describe("a cluster with containerd 2, Flannel and metrics-server", () => {
    let project: Project, kubectl: Kubectl, mirror: Mirror, stack;

    const runtimeOf = async (name: string) => (await kubectl.get("node", name)).status.nodeInfo.containerRuntimeVersion;
    const isDefaultRuntime = new RegExp(`^containerd://${containerd}`);

    before(async () => {
        project = await Project.create();
        // It starts before the hosts' network does.
        mirror = await startMirror("0.0.0.0", { folder: built("runtime"), containerd, runc });
        const imageArchives = [await flannelImage(project), await metricsServerImage(project)];
        stack = {
            kubernetesVersion,
            infrastructure: { local: { imageArchives } },
            nodes: {
                versions: { cniPlugins: mirror.versions.cniPlugins },
                mirrors: { files: mirror.url.replace("0.0.0.0", SITE) },
            },
            network: { cni: "flannel", podCidr: "10.200.0.0/16", mtu: 1400, helm: { chart: CHARTS.flannel } },
            metricsServer: { helm: { chart: CHARTS.metricsServer } },
            controlPlane: { image: "bare" },
            pools: { bare: { count: 1, image: "bare" }, old: { count: 1 } },
        };
    });
    after(async () => {
        await mirror.close();
        await project.dispose();
    });

    it("comes up Ready in one run, with the default runtime where the image has none", async () => {
        project.writeStack(stack);
        await project.up();
        kubectl = await project.kubectl();
        assert.deepEqual(await kubectl.readyNodes(), ["bare-1", "control-plane-1", "old-1"]);
        for (const name of ["bare-1", "control-plane-1"]) assert.match(await runtimeOf(name), isDefaultRuntime);
        assert.match(await runtimeOf("old-1"), /^containerd:\/\/1\./);
        assert.deepEqual(await project.preview(), []);
    });

    it("carries a Service's traffic through the tunnel, in the given range and MTU", async () => {
        const [server] = await Promise.all([
            kubectl.startPod("server", { nodeName: "old-1" }),
            kubectl.startPod("client", { nodeName: "bare-1" }),
        ]);
        await kubectl.run("expose", "pod", "server", "--port", "80", "--target-port", "8080");
        const url = "http://server.default.svc.cluster.local";
        assert.equal(await waitFor(url, 120, () => kubectl.fetch("client", url)), "server");
        assert.match(await onHost("bare-1", `ip route get ${server.status.podIP}`), /^10\.200\..* dev flannel\.1 /);
        assert.equal(await kubectl.run("exec", "client", "--", "cat", "/sys/class/net/eth0/mtu"), "1350");
    });

    it("has containerd 2 ask the image mirror", async () => {
        stack.nodes.mirrors.images = { "example.org": stack.nodes.mirrors.files };
        project.writeStack(stack);
        await project.up();
        await kubectl.run("run", "pull", "--image=example.org/app:1", `--overrides={"spec":{"nodeName":"bare-1"}}`);
        await waitFor("a pull", 60, async () =>
            assert.ok(mirror.requests.some(({ path }) => path.startsWith("v2/app/manifests/1"))),
        );
    });

    it("measures every node, with the kubelets and metrics-server both verified", async () => {
        await waitFor("metrics", 120, async () =>
            assert.doesNotMatch(await kubectl.run("top", "nodes", "--no-headers"), /unknown/),
        );
        const { spec } = await kubectl.get("apiservice", "v1beta1.metrics.k8s.io");
        assert.ok(spec.caBundle && !spec.insecureSkipTLSVerify);
        assert.doesNotMatch(JSON.stringify(await kubectl.get("-nkube-system", "deploy/metrics-server")), /insecure/);
    });

    it("takes a live node from containerd 1 to 2, and its pods keep running", async () => {
        Object.assign(stack.nodes.versions, { containerd, runc });
        project.writeStack(stack);
        await project.up();
        await waitFor("the new runtime", 60, async () => assert.match(await runtimeOf("old-1"), isDefaultRuntime));
        assert.equal(await kubectl.fetch("server", "http://localhost:8080"), "server");
        assert.equal((await kubectl.get("pod", "server")).status.containerStatuses[0].restartCount, 0);
        await kubectl.startPod("later", { nodeName: "old-1" });
    });
});
