import assert from "node:assert/strict";
import { cachePath } from "../../components/infrastructure/local/system/files";
import { CHECKOUT, Project } from "../support/project";
import { reviewOf } from "../support/review";
import { run } from "../support/run";

const MARKUP = "<img src=x> **bold** [link](http://example.org) ``` @team #1 </details>";

/** A user's own program: a protected cluster, a pool made outside it, a release, and resources that are not ours. */
const PROGRAM = `
const k8s = require("@pulumi/kubernetes");
const pulumi = require("@pulumi/pulumi");
const { Cluster, HelmRelease, NodePool } = require("pulumi-kubeadm");
const { LocalInfrastructure } = require("pulumi-kubeadm/local");
const { cluster: args, batch, values, note, second, crash } = require("./settings.json");

const token = new pulumi.Config().requireSecret("token");
if (crash) throw new pulumi.RunError("no luck with " + new pulumi.Config().require("token"));
const cluster = new Cluster("main", {
    ...args,
    infrastructure: new LocalInfrastructure("main"),
    nodes: { files: { "/etc/token": { content: token } } },
});
if (batch) new NodePool("batch", { cluster, count: 1 });
new HelmRelease("podinfo", { cluster, chart: "./chart", values: { ...values, auth: { key: token } } });
const inside = { provider: cluster.provider, deletedWith: cluster.foundation.guard };
new k8s.core.v1.Secret("login", { metadata: { name: "login" }, stringData: { key: token } }, inside);
new k8s.core.v1.Namespace(${JSON.stringify(MARKUP)}, { metadata: { name: "notes", annotations: { note } } }, inside);
if (second) {
    const infrastructure = new LocalInfrastructure("second", { nodeCidr: "10.78.0.0/24" });
    new Cluster("second", { kubernetesVersion: args.kubernetesVersion, infrastructure });
}
`;

const CLUSTER = { kubernetesVersion: "1.33.4", protect: true, pools: { general: { count: 1 } } };
const SETTINGS = { cluster: CLUSTER, batch: true, values: { replicaCount: 2 }, note: "plain" };

describe("pulumi-kubeadm review, on real previews", () => {
    let project: Project;
    const settle = (changes: object = {}) =>
        project.write("settings.json", JSON.stringify({ ...SETTINGS, ...changes }));
    const withCluster = (changes: object) => ({ cluster: { ...CLUSTER, ...changes } });

    async function review(changes: object = {}, env: object = {}) {
        settle(changes);
        const result = await reviewOf(project, env);
        assert.doesNotMatch(result.markdown, /MARKER|TUFSS0VS|PRIVATE KEY/);
        return result;
    }

    before(async () => {
        project = await Project.create(PROGRAM);
        project.write("chart/Chart.yaml", "apiVersion: v2\nname: podinfo\nversion: 1.0.0\n");
        project.write(
            "chart/templates/settings.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: podinfo }\ndata: { replicas: '{{ .Values.replicaCount }}' }\n",
        );
        await project.pulumi("config", "set", "--secret", "token", "MARKER-first");
        settle();
        await project.up();
    });

    after(async () => {
        await project.attempt("state", "unprotect", "--all", "--yes");
        await project.dispose();
    });

    it("says when nothing changes", async () => {
        const { ok, markdown } = await review();
        assert.deepEqual([ok, markdown], [true, "### `test`: no changes\n"]);
    });

    it("names the nodes of a scale-out, and a Helm value's change", async () => {
        const changes = { ...withCluster({ pools: { general: { count: 4 } } }), values: { replicaCount: 3 } };
        const { ok, destructive, others, markdown } = await review(changes);
        assert.deepEqual([ok, destructive], [true, []]);
        assert.deepEqual(others, ["adds general-2 to general-4", "podinfo: replicaCount 2 to 3"]);
        assert.match(markdown, /<details>[^]*- values\.replicaCount: 2\n\+ values\.replicaCount: 3/);
    });

    it("puts a scale-in and a pool's removal first, cluster by cluster, and fails the check", async () => {
        const changes = { ...withCluster({ pools: { general: { count: 0 } } }), batch: false, second: true };
        const { ok, destructive, others } = await review(changes);
        assert.equal(ok, false);
        assert.deepEqual(destructive, [
            "cluster main: removes the pool batch: drains and removes batch-1",
            "cluster main: drains and removes general-1",
        ]);
        assert.equal(
            others[0],
            "cluster second: creates the cluster second with 1 control plane, on Kubernetes 1.33.4",
        );
    });

    it("keeps Markdown and HTML in names and values as text", async () => {
        const { others, prose, code } = await review({
            note: `${MARKUP}\n\`\`\`\n# two`,
            values: { replicaCount: 2, [MARKUP]: MARKUP },
        });
        assert.equal(others.length, 2);
        assert.doesNotMatch(prose, /img|bold|example|@team|#/);
        assert.ok(code.includes(MARKUP));
        assert.ok(code.some((block) => block.includes(`+   ${MARKUP}\n+   \`\`\`\n+   # two`)));
    });

    it("says why a change is refused", async () => {
        const { ok, markdown } = await review(withCluster({ network: { dnsDomain: "other.local" } }));
        assert.equal(ok, false);
        assert.match(markdown, /the change is refused[^]*network\.dnsDomain cannot change from cluster\.local/);
    });

    it("says why a preview failed, in the program or before it", async () => {
        assert.match((await review({ crash: true })).markdown, /the preview failed[^]*no luck with \[secret\]/);
        const { ok, markdown } = await review({}, { PULUMI_CONFIG_PASSPHRASE: "wrong" });
        assert.equal(ok, false);
        assert.match(markdown, /`test`: the preview failed[^]*incorrect passphrase/);
    });

    it("finds that a protected cluster cannot be destroyed, yet can scale in", async () => {
        await project.pulumi("stack", "export", "--file", "backup.json");
        const urns = async () => (await project.resources()).map(({ urn }) => urn);
        const before = await urns();
        assert.match(await project.failure("destroy", "--yes", "--skip-preview"), /protect/);
        const after = await urns();
        const lost = before.filter((urn) => !after.includes(urn)).map((urn) => urn.split("::").at(-1));
        assert.deepEqual(lost.sort(), [MARKUP, "login"], "only what the program made by itself, and did not protect");

        await project.pulumi("stack", "import", "--file", "backup.json");
        settle({ batch: false });
        assert.ok((await project.up()).includes("delete Member main-batch-1"));
    });

    it("finds no change once the state's backup is restored into a new backend", async () => {
        await project.pulumi("stack", "export", "--file", "backup.json");
        project.write("elsewhere/.keep", "");
        project.env.PULUMI_BACKEND_URL += "/elsewhere";
        await project.pulumi("stack", "init", "test", "--secrets-provider", "passphrase");
        await project.pulumi("stack", "import", "--file", "backup.json");
        assert.match((await review({ batch: false })).markdown, /no changes/);
    });

    it("says where a rotated secret goes, and shows neither value", async () => {
        await project.pulumi("config", "set", "--secret", "token", "MARKER-second");
        const { others, destructive } = await review({ batch: false });
        assert.deepEqual(destructive, []);
        assert.deepEqual(others, [
            'changes the system of control-plane-1 and general-1: a new secret in files["/etc/token"].content',
            "podinfo: a new secret in auth.key",
            "replaces login (kubernetes:core/v1:Secret): a new secret in data",
        ]);
    });
});

describe("the preview workflow", () => {
    it("passes actionlint", async () => {
        const args = [".github/workflows/preview.yml"];
        assert.equal(await run(cachePath("actionlint", "bin/actionlint"), args, { cwd: CHECKOUT }), "");
    });
});
