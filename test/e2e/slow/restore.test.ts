import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { waitFor } from "../../../components/engine/wait";
import { cachePath } from "../../../components/infrastructure/local/system/files";
import { etcdMembers, onHost, pullThePlug } from "../../support/hosts";
import type { Kubectl } from "../../support/kubectl";
import { CHECKOUT, Project } from "../../support/project";
import { attempt } from "../../support/run";

const SECRET_KEY = "marker/s3+secret$key#1";

describe("upkeep, and the loss of every control plane", function () {
    this.timeout(1_800_000);
    let project: Project;
    let kubectl: Kubectl;
    let storage: ChildProcess;
    const s3 = {
        endpoint: "http://10.77.0.2:9000",
        bucket: "backups",
        accessKeyId: "site",
        secretAccessKey: SECRET_KEY,
    };
    const controlPlane: Record<string, unknown> = { backup: { schedule: "yearly", keep: 2, s3 } };
    const stack = {
        kubernetesVersion: "1.34.3",
        infrastructure: { local: {} },
        controlPlane,
        pools: { general: { count: 1 } },
    };

    const runTimer = (job: string) =>
        onHost(
            "control-plane-1",
            `systemctl start pulumi-kubeadm@${job} || { tail -n 30 /var/log/pulumi-kubeadm.log >&2; false; }`,
        );
    const inBucket = () =>
        readdirSync(project.path("storage/backups"), { recursive: true, encoding: "utf8" })
            .filter((name) => name.endsWith(".gz"))
            .sort();
    const status = () => attempt("node", [join(CHECKOUT, "dist/components/cli/main.js"), "status", kubectl.kubeconfig]);
    const assertRestored = async () => {
        assert.equal((await kubectl.get("secret", "precious")).data.key, btoa("value"));
        await waitFor("the worker", 180, () => kubectl.run("exec", "survivor", "--", "true"));
    };

    before(async () => {
        project = await Project.create();
        project.writeStack(stack);
        await project.up();
        kubectl = await project.kubectl();
        mkdirSync(project.path("storage/backups"), { recursive: true });
        const options = ["--addr", "10.77.0.2:9000", "--auth-key", `site,${SECRET_KEY}`, "--config", "/dev/null"];
        storage = spawn(cachePath("rclone/bin/rclone"), ["serve", "s3", project.path("storage"), ...options], {
            stdio: "ignore",
        });
        await kubectl.startPod("survivor");
        await kubectl.run("create", "secret", "generic", "precious", "--from-literal", "key=value");
    });
    after(async () => {
        storage?.kill();
        await project.dispose();
    });

    it("renews certificates near their end, unattended, and serves the new ones", async () => {
        const served = () =>
            onHost(
                "control-plane-1",
                "openssl s_client -connect 127.0.0.1:6443 </dev/null 2>/dev/null | openssl x509 -noout -checkend 8640000 || true",
            );
        await onHost(
            "control-plane-1",
            `sed 's/^"clusterName".*/&\\ncertificateValidityPeriod: 48h/' /var/lib/pulumi-kubeadm/jobs/back-up/files/etc/kubernetes/control-plane.yaml >/tmp/short.yaml
            kubeadm certs renew all --config /tmp/short.yaml`,
        );
        await waitFor("the short certificate", 60, async () => assert.match(await served(), /will expire/));
        assert.match(
            await onHost("control-plane-1", "systemctl list-timers --no-legend 'pulumi-kubeadm@*'"),
            /renew-certificates/,
        );

        await runTimer("renew-certificates");
        assert.match(await served(), /will not expire/);
        assert.doesNotMatch(await onHost("control-plane-1", "kubeadm certs check-expiration"), / [12]d | \d+h /);
        const apiServer = await onHost("control-plane-1", "pgrep kube-apiserver");
        await runTimer("renew-certificates");
        assert.equal(await onHost("control-plane-1", "pgrep kube-apiserver"), apiServer);
    });

    it("keeps the newest backups on disk and in the bucket", async () => {
        for (let round = 0; round < 3; round++) await runTimer("back-up").then(() => sleep(1000));
        const onDisk = (await onHost("control-plane-1", "ls /var/backups/pulumi-kubeadm")).split("\n");
        assert.equal(onDisk.length, 2);
        assert.deepEqual(
            inBucket().map((path) => path.split("/")[1]),
            onDisk,
        );
    });

    it("shows nodes, etcd, certificates and backups at a glance", async () => {
        const { ok, stdout } = await waitFor("a healthy status", 120, async () => {
            const outcome = await status();
            assert.ok(outcome.ok, outcome.output);
            return outcome;
        });
        assert.ok(ok);
        assert.match(stdout, /control-plane-1 +control-plane +Ready +1\.34\.3[^]*general-1 +general +Ready/);
        assert.match(stdout, /control-plane-1 +healthy +in 36[45] days +.* ago +.* ago/);
    });

    it("refuses to restore over a running cluster", async () => {
        project.writeStack({ ...stack, controlPlane: { ...controlPlane, restore: { object: "latest" } } });
        assert.match(await project.failedUp(), /Nothing was restored, because the cluster is running/);
    });

    it("refuses to start an empty cluster, and points to the restore", async () => {
        await pullThePlug("control-plane-1");
        assert.equal((await status()).ok, false);
        controlPlane.generation = 2;
        project.writeStack(stack);
        assert.match(await project.failedUp(), /no empty one is started.*controlPlane\.restore/);
    });

    it("restores the objects and the encrypted Secrets from the bucket, onto a new machine", async () => {
        controlPlane.restore = { object: "latest" };
        project.writeStack(stack);
        await project.up();
        await assertRestored();
        assert.deepEqual(await kubectl.readyNodes(), ["control-plane-2001", "general-1"]);
        assert.deepEqual(await project.preview(), []);
    });

    it("restores from a file under the same name, once a refresh has found the machine gone, and grows to 3", async () => {
        await pullThePlug("control-plane-2001");
        await project.refresh();
        assert.match(await project.failure("preview"), /If they are lost, set controlPlane\.restore/);

        Object.assign(controlPlane, { count: 3, restore: { file: join("storage/backups", inBucket()[0]) } });
        project.writeStack(stack);
        await project.up();
        await assertRestored();
        assert.equal((await etcdMembers("control-plane-2001")).length, 3);
    });

    it("has kept the bucket's key out of the output and the state", () => {
        assert.ok(!project.transcript.includes(SECRET_KEY) && !project.storedState().includes(SECRET_KEY));
    });
});
