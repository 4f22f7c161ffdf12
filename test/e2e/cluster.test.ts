import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { parse } from "yaml";
import { waitFor } from "../../components/engine/wait";
import { findHost } from "../../components/infrastructure/local/hosts";
import { expireAdminCertificate } from "../support/expiry";
import { etcdctl, leftovers, namespacesOf, onHost, pullThePlug } from "../support/hosts";
import { type Kubectl, webServer } from "../support/kubectl";
import { Project } from "../support/project";
import { attempt, run } from "../support/run";

const MARKERS = { fileSecret: "marker-in-a-file-4f1c", commandSecret: "marker-in-a-command-9b2e" };
/** This machine's address on the hosts' network, which stands in for the metadata service. */
const METADATA = "10.77.0.2";

describe("a cluster on this machine", () => {
    let project: Project;
    let kubectl: Kubectl;
    const general: Record<string, unknown> = { count: 2, labels: { tier: "web", old: "yes" } };
    const stack = {
        kubernetesVersion: "1.34.3",
        infrastructure: { local: {} },
        network: { dnsDomain: "test.internal" },
        controlPlane: {
            apiServer: { names: ["api.example.org"] },
            controllerManager: { args: { "node-monitor-grace-period": "30s" } },
        },
        pools: { general },
        nodes: {
            adminUser: { groups: ["data"], sshKeys: [] },
            files: { "/etc/site/token": { content: { $secret: "fileSecret" } } },
            commands: ["install -d -g data /srv/data; echo once >>/srv/data/runs"],
            kubelet: { maxPods: 77 },
            metadataAddresses: [METADATA],
        },
    };
    const up = (changes: object = {}) => {
        Object.assign(general, changes);
        project.writeStack(stack);
        return project.up();
    };
    const newSshKey = async (name: string) => {
        await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", project.path(name)]);
        return readFileSync(project.path(`${name}.pub`), "utf8");
    };
    const sshAsAdmin = async (key: string, command: string) => {
        const { address, hostKey } = (await project.outputs()).nodes[1];
        project.write("known_hosts", `${address} ${hostKey}\n`);
        const options = [
            `UserKnownHostsFile=${project.path("known_hosts")}`,
            "StrictHostKeyChecking=yes",
            "BatchMode=yes",
        ];
        return attempt("ssh", [
            "-F",
            "none",
            "-i",
            project.path(key),
            ...options.map((o) => `-o${o}`),
            `ops@${address}`,
            command,
        ]);
    };

    // The operator's own kubeconfig names a decoy, which must never be called.
    let decoyCalls = 0;
    const decoy = createServer((socket) => void (decoyCalls++, socket.destroy()));

    before(async () => {
        project = await Project.create();
        decoy.listen(16443, "127.0.0.1");
        project.write(
            "decoy",
            `{current-context: d, contexts: [{name: d, context: {cluster: d}}], clusters: [{name: d, cluster: {server: "https://127.0.0.1:16443"}}]}`,
        );
        project.env.KUBECONFIG = project.path("decoy");
        await project.pulumi("config", "set", "--secret", "fileSecret", MARKERS.fileSecret);
        await project.pulumi(
            "config",
            "set",
            "--secret",
            "commandSecret",
            `echo denied: ${MARKERS.commandSecret}; false`,
        );
        stack.nodes.adminUser.sshKeys = [await newSshKey("first")];
    });
    after(async () => {
        decoy.close();
        await project.dispose();
    });

    it("reports all bad arguments together, and creates nothing", async () => {
        project.writeStack({
            ...stack,
            kubernetesVersion: "1.29.0",
            network: { podCidr: "10.77.0.0/16" },
            controlPlane: { count: 2 },
            pools: { Big_Pool: { count: 1 }, batch: { count: 1, lables: {}, labels: { "a b": "c" }, taints: ["x=y"] } },
        });
        const output = await project.failedUp();
        for (const expected of [
            /kubernetesVersion: 1\.29\.0 is not supported/,
            /network\.podCidr: 10\.77\.0\.0\/16 overlaps .*nodeCidr \(10\.77\.0\.0\/24\)/,
            /controlPlane\.count: must be 1, 3 or 5/,
            /pools\.Big_Pool: must be up to 24 lower-case/,
            /pools\.batch\.lables: .*did you mean "labels"/,
            /pools\.batch\.labels\["a b"\]: is not a label key/,
            /pools\.batch\.taints\[0\]: must be key=value:Effect/,
        ]) {
            assert.match(output, expected);
        }
        assert.deepEqual(
            (await project.resources()).filter((resource) => resource.custom),
            [],
        );
    });

    it("previews with no cluster, then comes up Ready", async () => {
        project.writeStack(stack);
        assert.ok((await project.preview()).includes("create Member test-general-2"));
        await up();
        kubectl = await project.kubectl();
        assert.deepEqual(await kubectl.readyNodes(), ["control-plane-1", "general-1", "general-2"]);
    });

    it("lets pods on different hosts talk, with DNS, logs and exec", async () => {
        const [server] = await Promise.all([
            kubectl.startPod("server", { nodeName: "general-2" }),
            kubectl.startPod("client", { nodeName: "general-1" }),
        ]);
        await kubectl.run("expose", "pod", "server", "--port", "80", "--target-port", "8080");
        assert.equal(await kubectl.run("logs", "server"), "server");
        for (const host of [`${server.status.podIP}:8080`, "server.default.svc.test.internal"]) {
            assert.equal(await waitFor(host, 120, () => kubectl.fetch("client", `http://${host}`)), "server");
        }
    });

    it("gives nodes the admin user, files, commands and kubelet settings", async () => {
        const { stdout } = await sshAsAdmin(
            "first",
            "id -Gn; sudo stat -c %a /etc/site/token; sudo cat /srv/data/runs /etc/site/token",
        );
        assert.deepEqual(stdout.split("\n"), ["ops data", "600", "once", MARKERS.fileSecret]);
        assert.equal((await kubectl.get("node", "general-1")).status.capacity.pods, "77");
        await kubectl.run("--tls-server-name", "api.example.org", "get", "--raw", "/readyz");
    });

    it("encrypts Secrets at rest and audits who made them", async () => {
        await kubectl.run("create", "secret", "generic", "probe", "--from-literal", "key=plain-value");
        const stored = await etcdctl("control-plane-1", "get /registry/secrets/default/probe | tr -cd '[:print:]'");
        assert.match(stored, /k8s:enc:secretbox:v1/);
        assert.doesNotMatch(stored, /plain-value/);
        const audit = await onHost("control-plane-1", `grep '"name":"probe"' /var/log/kubernetes/audit/audit.log`);
        assert.match(audit, /"verb":"create".*pulumi-kubeadm-admin/);
    });

    it("keeps pods, but not hosts, from the metadata service", async () => {
        const metadata = createServer((socket) =>
            socket.on("error", () => {}).end("HTTP/1.0 200 OK\r\n\r\nmetadata"),
        ).listen(8169, METADATA);
        try {
            await kubectl.startPod("trusted", { nodeName: "control-plane-1" });
            assert.equal(await kubectl.fetch("trusted", `http://${METADATA}:8169`), "metadata");
            assert.equal(await onHost("general-1", `curl -s http://${METADATA}:8169`), "metadata");
            await assert.rejects(kubectl.fetch("client", `http://${METADATA}:8169`), /timed out/);
        } finally {
            metadata.close();
        }
    });

    it("approves a kubelet's serving certificate only for its own names", async () => {
        const [own, other] = [(await findHost("general-1")).address, (await findHost("general-2")).address];
        const requests = {
            "other-address": `DNS:general-1,IP:${other}`,
            "api-name": "DNS:general-1,DNS:kubernetes.default.svc",
            "api-address": "DNS:general-1,IP:10.96.0.1",
            own: `DNS:general-1,IP:${own}`,
        };
        for (const [name, names] of Object.entries(requests)) {
            await onHost(
                "general-1",
                `request=$(openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout /dev/null -subj /O=system:nodes/CN=system:node:general-1 -addext subjectAltName=${names} | base64 -w0)
                echo "{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: test-${name}}, spec: {request: $request, signerName: kubernetes.io/kubelet-serving, usages: [digital signature, server auth]}}" |
                sed 's/^/---\\n/' | kubectl --kubeconfig /etc/kubernetes/kubelet.conf create --validate=false -f -`,
            );
        }
        await kubectl.run("wait", "--for=condition=Approved", "csr/test-own", "--timeout=120s");
        const approved = (await kubectl.get("csr")).items.filter(
            (csr) => csr.metadata.name.startsWith("test-") && csr.status.conditions,
        );
        assert.deepEqual(
            approved.map((csr) => csr.metadata.name),
            ["test-own"],
        );
    });

    it("has replaced the host key that travelled in user-data", async () => {
        const userData = parse(await onHost("general-1", "cat /var/lib/cloud/instance/user-data.txt"));
        const served = await run("ssh-keyscan", [(await findHost("general-1")).address]);
        assert.match(served, /ssh-ed25519/);
        assert.ok(!served.includes(userData.ssh_keys.ecdsa_public.split(" ")[1]));
    });

    it("previews empty, also after a refresh and from another directory", async () => {
        assert.deepEqual(await project.preview(), []);
        await project.refresh();
        const copy = `${project.folder}-copy`;
        cpSync(project.folder, copy, { recursive: true, verbatimSymlinks: true });
        assert.deepEqual(await project.preview("--cwd", copy).finally(() => rmSync(copy, { recursive: true })), []);
    });

    it("spends at most 8 resources and 30 KB of state on a worker", async () => {
        const own = (await project.resources()).filter(({ urn }) => urn.includes("::test-general-1"));
        assert.ok(own.length >= 4 && own.length <= 8, `${own.length} resources`);
        const bytes = JSON.stringify({ deployment: { resources: own } }, null, 4).length;
        assert.ok(bytes <= 30_000, `${bytes} bytes`);
    });

    it("changes labels, taints and SSH keys on live nodes, and leaves others' marks", async () => {
        await kubectl.run("label", "node", "general-1", "theirs=yes");
        await kubectl.run("taint", "node", "general-1", "theirs:PreferNoSchedule");
        stack.nodes.adminUser.sshKeys = [await newSshKey("second")];
        const changes = await up({ labels: { tier: "db" }, taints: ["slow=true:PreferNoSchedule"] });
        assert.deepEqual(
            changes.filter((change) => !/^update (Member|Setup) /.test(change)),
            [],
        );

        const { metadata, spec } = await kubectl.get("node", "general-1");
        assert.deepEqual([metadata.labels.tier, metadata.labels.old, metadata.labels.theirs], ["db", undefined, "yes"]);
        assert.deepEqual(spec.taints.map((taint) => taint.key).sort(), ["slow", "theirs"]);
        assert.equal((await sshAsAdmin("first", "true")).ok, false);
        assert.equal((await sshAsAdmin("second", "cat /srv/data/runs")).stdout, "once\n");
    });

    it("notices a removed label, a deleted Node and a killed run's cordon on refresh, and mends them", async () => {
        await kubectl.run("cordon", "general-1", "control-plane-1");
        await kubectl.run("annotate", "node", "general-1", "pulumi-kubeadm/cordoned=true");
        await kubectl.run("label", "node", "general-1", "tier-");
        await kubectl.run("delete", "node", "general-2");
        await project.refresh();
        await up();
        for (const node of ["general-1", "general-2"])
            assert.equal((await kubectl.get("node", node)).metadata.labels.tier, "db");
        const cordoned = ["get", "nodes", "--field-selector=spec.unschedulable=true", "--output=name"];
        assert.equal(await kubectl.run(...cordoned), "node/control-plane-1");
        await kubectl.run("uncordon", "control-plane-1");
    });

    it("refreshes and renews once the admin certificate has expired", async () => {
        await expireAdminCertificate(project);
        const expired = await project.kubectl();
        assert.match((await expired.attempt("get", "nodes")).output, /must be logged in/);

        await project.refresh();
        assert.ok((await up()).includes("replace LocallySignedCert test-admin"));
        assert.equal((await (await project.kubectl()).get("nodes")).items.length, 3);
    });

    it("refuses at preview what it cannot do safely", async () => {
        project.writeStack({ ...stack, network: { podCidr: "10.200.0.0/16" } });
        assert.match(
            await project.failure("preview"),
            /network\.podCidr cannot change from 10\.244\.0\.0\/16 to 10\.200\.0\.0\/16/,
        );
        project.writeStack({ ...stack, kubernetesVersion: "1.33.4" });
        assert.match(await project.failure("preview"), /kubernetesVersion cannot go from 1\.34\.3 to 1\.33\.4/);

        project.writeStack(stack);
        const caKey = (await project.resources()).find(({ urn }) => urn.endsWith("PrivateKey::test-ca")).urn;
        assert.match(
            await project.failure("preview", "--replace", caKey),
            /would replace the cluster's certificate authorities/,
        );
    });

    it("names the node and the step that failed, and finishes on the next run", async () => {
        project.writeStack({ ...stack, pools: { general: { ...general, commands: [{ $secret: "commandSecret" }] } } });
        assert.match(
            await project.failedUp(),
            /On general-\d .* step "customise" failed[^]*Command 2 exited with status 1/,
        );
    });

    it("adds a worker and touches no other node", async () => {
        const changes = await up({ count: 3 });
        assert.deepEqual(
            changes.filter((change) => !change.includes("test-general-3")),
            ["update Roster test-general", "update Readiness test-general"],
        );
        await waitFor("all nodes", 60, async () => assert.equal((await kubectl.readyNodes()).length, 4));
        assert.equal(await kubectl.run("-n", "kube-system", "get", "secrets", "-o", "name"), "");
    });

    it("keeps a worker whose drain a budget blocks, and names the pod", async () => {
        const template = { metadata: { labels: { app: "web" } }, spec: webServer("web") };
        await kubectl.run("cordon", "general-1", "general-3");
        await kubectl.apply(
            {
                apiVersion: "apps/v1",
                kind: "Deployment",
                metadata: { name: "web" },
                spec: { selector: { matchLabels: { app: "web" } }, template },
            },
            {
                apiVersion: "policy/v1",
                kind: "PodDisruptionBudget",
                metadata: { name: "web" },
                spec: { selector: { matchLabels: { app: "web" } }, minAvailable: 1 },
            },
        );
        await kubectl.run("rollout", "status", "deployment/web", "--timeout=120s");
        await kubectl.run("uncordon", "general-1", "general-3");
        await up({ drainTimeoutSeconds: 3 });

        project.writeStack({ ...stack, pools: { general: { ...general, count: 2, retired: ["general-2"] } } });
        assert.match(await project.failedUp(), /pods of general-2 to leave[^]*default\/web-.*disruption budget web/);
        assert.equal((await kubectl.get("node", "general-2")).spec.unschedulable, undefined);
        assert.equal(await onHost("general-2", "hostname"), "general-2");
    });

    it("drains and deletes a named worker, then its machine", async () => {
        await kubectl.run("delete", "pdb", "web");
        await up({ drainTimeoutSeconds: 180 });
        const changes = await up({ count: 2, retired: ["general-2"] });
        assert.deepEqual(
            changes.filter((change) => !change.includes("test-general-2")),
            ["update Roster test-general", "update Readiness test-general"],
        );
        assert.ok(changes.indexOf("delete Member test-general-2") < changes.indexOf("delete LocalHost test-general-2"));
        assert.deepEqual(await kubectl.readyNodes(), ["control-plane-1", "general-1", "general-3"]);
        await kubectl.run("rollout", "status", "deployment/web", "--timeout=120s");
    });

    it("removes a dead worker", async () => {
        await kubectl.startPod("stranded", { nodeName: "general-3" });
        await pullThePlug("general-3");
        await up({ count: 1 });
        assert.equal(await kubectl.run("get", "nodes", "-o", "name"), "node/control-plane-1\nnode/general-1");
    });

    it("has shown no secret in user-data, output, logs or stored state", async () => {
        // Of each key, a line that holds its private part.
        const lineOf = ({ plaintext }, index: number) => JSON.parse(plaintext).split("\n")[index];
        const keys = (await project.resources("--show-secrets"))
            .filter(({ type }) => type.endsWith(":PrivateKey"))
            .flatMap(({ outputs }) => [lineOf(outputs.privateKeyPem, 1), lineOf(outputs.privateKeyOpenssh, 4)]);
        const encryptionKey = parse(await onHost("control-plane-1", "cat /etc/kubernetes/pki/encryption.yaml"))
            .resources[0].providers[0].secretbox.keys[0].secret;
        assert.ok(keys.length >= 16 && keys.every((line) => line.length >= 64), "Every key is looked for");

        const places = {
            output: project.transcript,
            state: project.storedState(),
            "user-data": await onHost("control-plane-1", "cat /var/lib/cloud/instance/user-data.txt"),
            journal: await onHost("control-plane-1", "journalctl -o cat; cat /var/log/pulumi-kubeadm.log"),
        };
        for (const [place, text] of Object.entries(places)) {
            for (const secret of [...Object.values(MARKERS), ...keys, encryptionKey])
                assert.ok(!text.includes(secret), `${secret} is in the ${place}`);
        }
        assert.equal(decoyCalls, 0);
    });

    it("is destroyed despite a dead API, and leaves nothing", async () => {
        const { network } = await findHost("general-1");
        const namespaces = await namespacesOf("control-plane-1", "general-1");
        await pullThePlug("control-plane-1");
        await project.destroy();
        assert.deepEqual(await project.resources(), []);
        assert.deepEqual(await leftovers(network, namespaces), []);
    });
});
