import assert from "node:assert/strict";
import { waitFor } from "../../components/engine/wait";
import { findHost, startHost } from "../../components/infrastructure/local/hosts";
import { onHost } from "../support/hosts";
import type { Kubectl } from "../support/kubectl";
import { type Mirror, startMirror } from "../support/mirror";
import { Project } from "../support/project";
import { startProxy } from "../support/proxy";
import { startAptRepository, startTlsFront } from "../support/site-servers";

/** This machine's address on the hosts' network. */
const SITE = "10.77.0.2";
const PROXY_PASSWORD = "marker-proxy-password-77aa";

const PROGRAM = `
const pulumi = require("@pulumi/pulumi");
const { Cluster, Machine, NodePool } = require("pulumi-kubeadm");
const { LocalInfrastructure } = require("pulumi-kubeadm/local");
const { nodes, pool, tools } = require("./site.json");

for (const { proxy } of nodes ? [nodes, tools] : []) proxy.url = pulumi.secret(proxy.url);
const infrastructure = new LocalInfrastructure("test");
const cluster = new Cluster("test", { kubernetesVersion: "1.34.3", infrastructure, nodes });
if (pool) new NodePool("bare", { cluster, ...pool });
new Machine("tools", { infrastructure, ...tools });
exports.kubeconfig = cluster.kubeconfig;
`;

describe("a site with a mirror, a private CA and a proxy", () => {
    let project: Project;
    let kubectl: Kubectl;
    let mirror: Mirror;
    let front: Awaited<ReturnType<typeof startTlsFront>>;
    let site: Record<string, object>;
    const servers = [];

    before(async () => {
        project = await Project.create(PROGRAM);
        project.write("site.json", "{}");
        await project.up();
        kubectl = await project.kubectl();

        mirror = await startMirror(SITE);
        front = await startTlsFront(SITE, ["mirror.test", "registry.test"], mirror.url, project.folder);
        const apt = await startAptRepository(SITE, "nfs-client-sample", project.folder);
        const proxy = await startProxy(SITE, PROXY_PASSWORD, {
            "mirror.test": front.port,
            "registry.test": front.port,
            "apt.test": apt.port,
        });
        servers.push(mirror, front, apt, proxy);

        const { kubernetes, ...versions } = mirror.versions;
        const mirrors = { files: "https://mirror.test/", images: { "example.org": "https://registry.test/v2/cache" } };
        const sources = { "/etc/apt/sources.list": { content: "deb [trusted=yes] http://apt.test/ ./\n" } };
        site = {
            nodes: { versions, mirrors, caCertificates: front.caCertificate, proxy: { url: proxy.url } },
            pool: { count: 1, image: "bare" },
            tools: { proxy: { url: proxy.url }, files: sources },
        };
    });
    after(async () => {
        for (const server of servers) await server.close();
        await project.dispose();
    });

    it("refuses a download that does not match its checksum", async () => {
        const mend = mirror.corrupt("/kubelet");
        project.write("site.json", JSON.stringify(site));
        assert.match(
            await project.failedUp(),
            /On bare-1 .* step "download" failed[^]*kubelet does not match .*kubelet\.sha256/,
        );
        mend();
    });

    it("gives a host with nothing installed its runtime, fetching only what it still lacks", async () => {
        mirror.requests.length = 0;
        await project.up();
        assert.deepEqual(await kubectl.readyNodes(), ["bare-1", "control-plane-1"]);
        assert.deepEqual(
            mirror.requests.map(({ path }) => path.split("/").at(-1)),
            ["kubelet.sha256", "kubelet"],
        );
        assert.equal(await onHost("bare-1", "command -v containerd"), "/usr/local/bin/containerd");
        await kubectl.startPod("web", { nodeName: "bare-1" });
        assert.equal(await kubectl.run("logs", "web"), "web");
    });

    it("asks the image mirror for images, through the proxy", async () => {
        await kubectl.run(
            "run",
            "pull",
            "--image=example.org/team/app:1",
            `--overrides={"spec":{"nodeName":"bare-1"}}`,
        );
        await waitFor("a pull", 60, async () =>
            assert.match(front.requests.join("\n"), /^registry\.test\/v2\/cache\/team\/app\/manifests\/1/m),
        );
    });

    it("installs packages on a plain machine, waiting for both of apt's locks", async () => {
        const hold = (file: string, seconds: number) =>
            `systemd-run python3 -c "import fcntl, time; f = open('${file}', 'w'); fcntl.lockf(f, fcntl.LOCK_EX); time.sleep(${seconds}); open('/tmp/held-${seconds}', 'w')"`;
        await onHost("tools", `${hold("/var/lib/apt/lists/lock", 15)}; ${hold("/var/lib/dpkg/lock-frontend", 20)}`);
        project.write(
            "site.json",
            JSON.stringify({ ...site, tools: { ...site.tools, packages: ["nfs-client-sample"] } }),
        );
        assert.deepEqual(await project.up(), ["update Setup tools"]);
        await onHost("tools", "ls /usr/share/nfs-client-sample /tmp/held-15 /tmp/held-20");
    });

    it("admits an outside node with the documented token command", async () => {
        const { network } = await findHost("tools");
        await startHost({ network, name: "outsider", userData: "#cloud-config\n{}" });
        // Its owner installs the runtime. Here it is copied from a node.
        const runtime = await onHost(
            "control-plane-1",
            "tar -cz /etc/containerd/config.toml /etc/systemd/system/{containerd,kubelet}.service /usr/local/sbin/block-metadata /usr/local/bin/kube* 2>/dev/null | base64 -w0",
        );
        await waitFor("systemd", 60, () =>
            onHost(
                "outsider",
                `echo ${runtime} | base64 -d | tar -xzC /; sysctl -w net.ipv4.ip_forward=1; systemctl daemon-reload; systemctl start containerd`,
            ),
        );
        const join = await onHost("control-plane-1", "kubeadm token create --ttl 1h --print-join-command");
        await onHost("outsider", join);
        const node = await waitFor("its kubelet to register", 60, () => kubectl.get("node", "outsider"));
        assert.equal(node.status.nodeInfo.kubeletVersion.slice(0, 5), "v1.34");
    });

    it("has kept the proxy's password out of the output and the state", () => {
        assert.ok(!project.transcript.includes(PROXY_PASSWORD));
        assert.ok(!project.storedState().includes(PROXY_PASSWORD));
    });
});
