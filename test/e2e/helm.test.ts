import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { sha256 } from "../../components/addons/helm/files";
import { waitFor } from "../../components/engine/wait";
import { ARCHITECTURE } from "../../components/infrastructure/local/hosts";
import { cachePath } from "../../components/infrastructure/local/system/files";
import { type ChartServer, startChartServer } from "../support/chart-server";
import { onHost, pullThePlug } from "../support/hosts";
import { interruptUp } from "../support/interrupt";
import { type Kubectl, webServer } from "../support/kubectl";
import { CHECKOUT, Project } from "../support/project";
import { run } from "../support/run";

const HELM_VERSION = "4.2.0";
const HELM = cachePath(`helm-${HELM_VERSION}`, "bin", "helm");
const SECRETS = {
    password: "marker-of-a-login-71aa",
    token: "marker-of-a-value-c03d",
    inFile: "marker-in-a-file-5e88",
};
/** This machine's address on the hosts' network. */
const MIRROR = "10.77.0.2";

/** The stack file, and one more release that knows only a provider. */
const PROGRAM = `
const { Provider } = require("@pulumi/kubernetes");
const { HelmRelease } = require("pulumi-kubeadm");
module.exports = require(${JSON.stringify(join(CHECKOUT, "dist", "index.js"))});
const alone = require("./alone.json");
if (alone) {
    const provider = new Provider("own", { kubeconfig: module.exports.kubeconfig });
    new HelmRelease("alone", { ...alone, chart: __dirname + "/web" }, { provider });
}`;

const deployment = (name: string, spec: object = {}) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: {
        selector: { matchLabels: { name } },
        strategy: { type: "Recreate" },
        template: { metadata: { labels: { name } }, spec: webServer(name, spec) },
    },
});
const NOWHERE = { nodeSelector: { disk: "none-has-it" } };
const WIDGETS = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "widgets.example.org" },
    spec: {
        group: "example.org",
        scope: "Namespaced",
        names: { plural: "widgets", kind: "Widget" },
        versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }],
    },
};

describe("Helm releases", () => {
    let project: Project;
    let kubectl: Kubectl;
    let [locked, open]: ChartServer[] = [];
    let stack;
    let alone: object = { namespace: "team", serviceAccount: true };

    const write = (changes: object = {}) => {
        project.writeStack({ ...stack, ...changes });
        project.write("alone.json", JSON.stringify(alone));
    };
    const up = async () => (write(), (await project.up()).filter((change) => !/ HelmRelease /.test(change)).sort());
    const helm = (...args: string[]) =>
        run(HELM, args, { env: { HOME: project.folder, KUBECONFIG: kubectl.kubeconfig } });
    const history = async (name: string) => JSON.parse(await helm("history", name, "-o", "json")).map((r) => r.status);
    const installed = async (name: string, namespace = "default") => {
        const { data } = await kubectl.get("configmap", name, "-n", namespace);
        return { ...data, values: JSON.parse(data.values) };
    };

    let decoyCalls = 0;
    const decoy = createServer().on("connection", (socket) => void (decoyCalls++, socket.destroy()));
    const mirror = createServer(({ url }, response) => {
        const archive = `/get.helm.sh/helm-v${HELM_VERSION}-linux-${ARCHITECTURE}.tar.gz`;
        const content = readFileSync(project.path("helm.tar.gz"));
        if (url === archive) return response.end(content);
        response.writeHead(url === `${archive}.sha256sum` ? 200 : 404).end(sha256(content));
    });
    const listen = async (server, host: string) => (
        await once(server.listen(0, host), "listening"),
        (server.address() as AddressInfo).port
    );

    before(async () => {
        project = await Project.create(PROGRAM);
        cpSync(join(CHECKOUT, "test/fixtures/web-chart"), project.path("web"), { recursive: true });
        const archives = {};
        for (const version of ["1.0.0", "1.1.0"]) {
            await run(HELM, ["package", "web", "--version", version], { cwd: project.folder });
            archives[version] = readFileSync(project.path(`web-${version}.tgz`));
        }
        locked = await startChartServer(archives, { username: "ci", password: SECRETS.password });
        open = await startChartServer(archives);
        mkdirSync(project.path(`linux-${ARCHITECTURE}`));
        await run(
            "sh",
            [
                "-c",
                `cp "$0" "$1" && tar -I "gzip -1" -cf helm.tar.gz "$1" && rm -r "$1"`,
                HELM,
                `linux-${ARCHITECTURE}`,
            ],
            { cwd: project.folder },
        );

        const server = `https://127.0.0.1:${await listen(decoy, "127.0.0.1")}`;
        const ambient = {
            clusters: [{ name: "a", cluster: { server } }],
            contexts: [{ name: "a", context: { cluster: "a" } }],
        };
        project.write("ambient", JSON.stringify({ ...ambient, "current-context": "a" }));
        project.write("system-ca.pem", open.caCertificate);
        Object.assign(project.env, {
            KUBECONFIG: project.path("ambient"),
            SSL_CERT_FILE: project.path("system-ca.pem"),
            HELM_CACHE_HOME: project.path("helm-cache"),
        });

        project.write("first.yaml", "size: small\ncolour: red\nnested: { kept: true, replicas: 1 }\n");
        project.write("second.yaml", "size: large\n");
        project.write("secret.yaml", `password: ${SECRETS.inFile}\n`);
        await project.pulumi(
            "config",
            "set-all",
            ...["password", "token"].flatMap((key) => ["--secret", `${key}=${SECRETS[key]}`]),
        );
        const login = {
            credentials: { username: "ci", password: { $secret: "password" } },
            caCertificate: locked.caCertificate,
        };
        const token = { $secret: "token" };
        stack = {
            kubernetesVersion: "1.34.3",
            infrastructure: { local: {} },
            controlPlane: { taints: [], helmClient: { version: HELM_VERSION } },
            nodes: { mirrors: { files: `http://${MIRROR}:${await listen(mirror, "0.0.0.0")}` } },
            releases: {
                folder: {
                    chart: "./web",
                    maxHistory: 3,
                    valueFiles: ["first.yaml", "second.yaml"],
                    values: {
                        colour: "blue",
                        features: [],
                        nested: { replicas: 2, token },
                        env: [{ token }],
                        objects: [deployment("folder")],
                    },
                },
                "private-oci": {
                    chart: "web",
                    repository: `oci://${locked.host}/charts`,
                    version: "1.0.0",
                    ...login,
                    after: ["repository"],
                    values: {
                        objects: [{ apiVersion: "example.org/v1", kind: "Widget", metadata: { name: "first" } }],
                    },
                },
                repository: {
                    chart: "web",
                    repository: `https://${locked.host}/charts`,
                    version: "1.0.0",
                    ...login,
                    values: { objects: [WIDGETS] },
                },
                "open-oci": {
                    chart: `oci://${open.host}/charts/web`,
                    version: "1.0.0",
                    namespace: "apps",
                    valueFiles: ["secret.yaml"],
                    secretValues: true,
                },
                confined: { chart: "./web-1.0.0.tgz", namespace: "team", serviceAccount: true },
            },
        };
    });

    after(async () => {
        for (const server of [locked, open, decoy, mirror]) server?.close();
        await project?.dispose();
    });

    it("previews with every add-on and no cluster", async () => {
        write({ network: { cni: "calico" }, metricsServer: true, telemetryAwareScheduling: true });
        const changes = await project.preview();
        for (const name of [
            "test-calico-crds",
            "test-calico",
            "test-metrics-server",
            "alone",
            ...Object.keys(stack.releases),
        ]) {
            assert.ok(changes.includes(`create Release ${name}`), name);
        }
    });

    it("installs from a folder, an archive, a repository and registries, in order, on the first up", async () => {
        await up();
        kubectl = await project.kubectl();
        const releases = JSON.parse(await helm("list", "--all-namespaces", "-o", "json"));
        assert.deepEqual(releases.map(({ namespace, name, status }) => `${namespace}/${name} ${status}`).sort(), [
            "apps/open-oci deployed",
            "default/folder deployed",
            "default/private-oci deployed",
            "default/repository deployed",
            "team/alone deployed",
            "team/confined deployed",
        ]);
        assert.equal((await kubectl.get("deployment", "folder")).status.readyReplicas, 1);
        assert.equal(await kubectl.run("get", "widgets", "-o", "name"), "widget.example.org/first");
    });

    it("lays values over files, and later files over earlier ones", async () => {
        const { objects: _objects, ...values } = (await installed("folder")).values;
        const { token } = SECRETS;
        assert.deepEqual(values, {
            size: "large",
            colour: "blue",
            features: [],
            nested: { kept: true, replicas: 2, token },
            env: [{ token }],
        });
        assert.equal((await installed("open-oci", "apps")).values.password, SECRETS.inFile);
    });

    it("gives the control plane a Helm client with completion", async () => {
        assert.match(
            await onHost("control-plane-1", "/usr/local/bin/helm --kubeconfig /etc/kubernetes/admin.conf list"),
            /folder/,
        );
        assert.match(
            await onHost("control-plane-1", ". /usr/local/share/bash-completion/completions/helm; complete -p helm"),
            /__start_helm/,
        );
    });

    it("rolls back a bad upgrade, and denies a confined release anything outside its namespace", async () => {
        const { folder, confined } = stack.releases;
        const outside = {
            apiVersion: "v1",
            kind: "ConfigMap",
            metadata: { name: "outside", namespace: "kube-system" },
        };
        const bad = { ...folder, timeoutSeconds: 15, values: { objects: [deployment("folder", NOWHERE)] } };
        write({
            releases: { ...stack.releases, folder: bad, confined: { ...confined, values: { objects: [outside] } } },
        });
        const output = await project.failedUp("--continue-on-error");

        assert.match(output, /release folder failed, and has been rolled back/);
        assert.deepEqual(await history("folder"), ["superseded", "failed", "deployed"]);
        assert.equal((await installed("folder")).values.colour, "blue");
        assert.match(output, /"system:serviceaccount:team:helm-confined" cannot get .* namespace "kube-system"/);
        assert.match((await kubectl.attempt("get", "configmap", "outside", "-n", "kube-system")).output, /NotFound/);
    });

    it("leaves an install and an upgrade pending when the run is killed", async () => {
        const slow = (name: string) => ({ objects: [deployment(name, NOWHERE)] });
        const { folder } = stack.releases;
        write({
            releases: {
                ...stack.releases,
                folder: { ...folder, values: { ...slow("folder"), unknownToTheState: { $secret: "token" } } },
                late: { chart: "./web", values: slow("late") },
            },
        });
        const pending = waitFor("both to be pending", 300, async () => {
            assert.deepEqual(
                [(await history("folder")).at(-1), await history("late")],
                ["pending-upgrade", ["pending-install"]],
            );
            await kubectl.run("get", "deployment", "late");
        });
        await interruptUp(project, "kill", /Release late creating/, pending);
        assert.equal((await history("folder")).at(-1), "pending-upgrade");
    });

    it("recovers them, and upgrades on a new version, an edit to a folder and the removal of all values", async () => {
        appendFileSync(project.path("web/values.yaml"), "edited: true\n");
        stack.releases.late = { chart: "./web", values: { objects: [deployment("late")] } };
        for (const name of ["repository", "private-oci", "open-oci"]) stack.releases[name].version = "1.1.0";
        stack.releases["open-oci"].valueFiles = [];
        const updated = ["alone", "folder", "open-oci", "private-oci", "repository"];
        assert.deepEqual(await up(), ["create Release late", ...updated.map((name) => `update Release ${name}`)]);

        assert.deepEqual(await history("late"), ["deployed"]);
        assert.doesNotMatch(await kubectl.run("get", "deployments", "-o", "jsonpath={..spec}"), /none-has-it/);
        assert.deepEqual(await history("folder"), ["superseded", "superseded", "deployed"]);
        assert.equal((await installed("alone", "team")).values.edited, true);
        assert.deepEqual(await installed("open-oci", "apps"), { version: "1.1.0", values: { features: ["default"] } });
        for (const name of ["repository", "private-oci"]) assert.equal((await installed(name)).version, "1.1.0");
    });

    it("previews empty after a refresh, from another directory", async () => {
        const copy = `${project.folder}-copy`;
        cpSync(project.folder, copy, { recursive: true, verbatimSymlinks: true });
        rmSync(join(copy, ".pulumi-kubeadm"), { recursive: true });
        const changes = await project
            .preview("--refresh", "--cwd", copy)
            .finally(() => rmSync(copy, { recursive: true }));
        assert.deepEqual(changes, []);
    });

    it("uninstalls, and leaves the namespace to those that share it", async () => {
        alone = null;
        delete stack.releases.folder;
        stack.controlPlane.helmClient = false;
        await up();
        const names = JSON.parse(await helm("list", "--all-namespaces", "-o", "json")).map(({ name }) => name);
        assert.deepEqual(names, ["confined", "late", "open-oci", "private-oci", "repository"]);
        assert.equal(await kubectl.run("get", "deployments", "-o", "name"), "deployment.apps/late");
        assert.equal(
            await kubectl.run("get", "rolebindings", "-n", "team", "-o", "name"),
            "rolebinding.rbac.authorization.k8s.io/helm-confined",
        );
        assert.equal(await onHost("control-plane-1", "find /usr/local -name '*helm'"), "");
    });

    it("has shown no secret, and never called the operator's own cluster", () => {
        for (const [place, text] of Object.entries({ output: project.transcript, state: project.storedState() })) {
            for (const secret of Object.values(SECRETS))
                assert.ok(!text.includes(secret), `${secret} is in the ${place}`);
        }
        assert.equal(decoyCalls, 0);
    });

    it("is destroyed with its releases while the API is down", async () => {
        await pullThePlug("control-plane-1");
        assert.ok((await project.destroy()).includes("delete Release late"));
        assert.deepEqual(await project.resources(), []);
    });
});
