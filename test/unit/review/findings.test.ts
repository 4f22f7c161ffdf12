import assert from "node:assert/strict";
import { Steps } from "./previews";

describe("what a review finds", () => {
    let steps: Steps;
    beforeEach(() => (steps = new Steps()));
    const finds = (destructive: string[], others: string[]) => {
        const found = steps.review();
        assert.deepEqual([found.destructive, found.others], [destructive, others]);
        assert.equal(found.verdict, destructive.length > 0 ? "destructive" : "safe");
    };

    describe("in a cluster", () => {
        const upgrade = () => ({ next: { kubernetesVersion: "1.36.5" } });

        it("counts the nodes of an upgrade", () => {
            const { nodes } = steps.cluster();
            nodes("control-plane", 3, upgrade);
            nodes("general", 12, upgrade);
            finds([], ["upgrades 3 control planes and 12 workers to 1.36.5, one at a time"]);
        });

        it("gives each pool's pace, and counts only what a resumed upgrade has left", () => {
            const { nodes } = steps.cluster();
            nodes("general", 4, (n) => (n > 2 ? upgrade() : {}));
            nodes("batch", 9, upgrade, 3);
            finds([], ["upgrades 11 workers to 1.36.5, 3 at a time in batch and one at a time elsewhere"]);
        });

        it("names control planes that come and go", () => {
            steps
                .cluster()
                .nodes("control-plane", 5, (n) => ({ op: ["delete", "same", "replace"][n - 1] ?? "create" }));
            finds(
                [
                    "drains and removes control-plane-1, also from etcd",
                    "takes control-plane-3 out of etcd and replaces the machine and its disk",
                ],
                ["adds control-plane-4 and control-plane-5 to the control plane and to etcd"],
            );
        });

        it("tells apart the changes to one node", () => {
            const controlPlane = { settings: { etcd: { quota: 8 } }, backup: { keep: 7 } };
            steps.cluster().nodes("control-plane", 3, () => ({ next: { controlPlane, reboot: "may", other: 1 } }));
            const all = "control-plane-1 to control-plane-3";
            finds(
                [],
                [
                    `reconfigures and restarts ${all}, one at a time: etcd.quota set to 8`,
                    `changes the etcd backups of ${all}: keep set to 7`,
                    `drains and reboots ${all}, one at a time`,
                    `updates ${all}: other set to 1`,
                ],
            );
        });

        it("does not take the removal of a reboot's mark for a reboot", () => {
            steps.cluster().nodes("general", 2, () => ({ inputs: { reboot: "may" }, next: { reboot: undefined } }));
            finds([], []);
        });

        it("counts a restore as destructive, and its removal as harmless", () => {
            steps.cluster("a").bootstrap({ next: { restore: { from: "monday" } } });
            steps.cluster("b").bootstrap({ inputs: { restore: "monday" }, next: { restore: undefined } });
            finds(
                ["cluster a: restores etcd from a backup, and so loses every later change: from set to monday"],
                ["cluster b: updates b (Bootstrap): restore removed"],
            );
        });

        it("says in one line that it is destroyed", () => {
            const { nodes } = steps.cluster("prod", "delete");
            nodes("control-plane", 3, () => ({ op: "delete" }));
            nodes("general", 2, () => ({ op: "delete" }));
            finds(["destroys the cluster prod, its 3 control planes and 2 workers, and all in it"], []);
        });

        it("follows elastic pools", () => {
            const { pool } = steps.cluster();
            const group = (name: string, part: object, op?: string) =>
                steps.add("aws:autoscaling/group:Group", name, {
                    parent: pool(name, op),
                    inputs: { minSize: 0, maxSize: 9 },
                    op,
                    ...part,
                });
            group("a", {}, "create");
            group("b", {}, "delete");
            group("c", { next: { maxSize: 20 } });
            group("d", { next: { launchTemplate: { version: "2" } } });
            finds(
                ["removes the pool b: drains and removes all its autoscaled nodes"],
                ["lets the pool a autoscale from 0 to 9 nodes", "changes the autoscaling of c: maxSize 9 to 20"],
            );
        });

        it("names the renewal of an elastic pool, and only one that replaces nodes", () => {
            const { pool } = steps.cluster();
            const revision = { generation: 1, kubernetesVersion: "1.35.1" };
            const renewal = (name: string, part: object) =>
                steps.add("pulumi-nodejs:dynamic/kubeadm:ElasticRenewal", name, {
                    parent: pool(name),
                    inputs: { revision, max: 9, rollout: { maxUnavailable: 2 } },
                    ...part,
                });
            renewal("a", { next: { revision: { generation: 2, kubernetesVersion: "1.36.5" } } });
            renewal("b", { next: { revision: { generation: 1 } } });
            renewal("c", { op: "create" });
            finds(
                ["drains and replaces the autoscaled nodes of a, 2 at a time, for Kubernetes 1.36.5 and generation 2"],
                [],
            );
        });
    });

    describe("among other resources", () => {
        it("takes a loss for destructive unless the type is known to hold nothing", () => {
            steps.add("acme:index:Database", "a", { op: "replace", inputs: { zone: 1 }, next: { zone: 2 } });
            steps.add("kubernetes:core/v1:PersistentVolumeClaim", "b", { op: "delete" });
            steps.add("kubernetes:core/v1:ConfigMap", "c", { op: "delete" });
            steps.add("acme:index:Bucket", "d", { op: "delete", state: { retainOnDelete: true } });
            finds(
                [
                    "replaces a (acme:index:Database): zone 1 to 2",
                    "deletes b (kubernetes:core/v1:PersistentVolumeClaim)",
                ],
                ["deletes c (kubernetes:core/v1:ConfigMap)", "stops managing, but keeps, d (acme:index:Bucket)"],
            );
        });

        it("takes a line for destructive if any of its resources is lost", () => {
            const replacement = { op: "replace", inputs: { zone: 1 }, next: { zone: 2 } };
            steps.add("acme:index:Disk", "a", { ...replacement, state: { retainOnDelete: true } });
            steps.add("acme:index:Disk", "b", replacement);
            finds(["replaces a and b (acme:index:Disk): zone 1 to 2"], []);
        });

        it("sees the rebuild that an update of a server's image is, and an uninstall", () => {
            steps.add("openstack:compute/instance:Instance", "a", { inputs: { imageId: 1 }, next: { imageId: 2 } });
            steps.add("kubernetes:helm.sh/v3:Release", "db", { op: "delete" });
            finds(
                [
                    "uninstalls db from default",
                    "rebuilds, and so erases, a (openstack:compute/instance:Instance): imageId 1 to 2",
                ],
                [],
            );
        });

        it("does not take what a refresh found gone for a deletion, nor miss a left-over one", () => {
            steps.add("acme:index:Disk", "a", { op: "delete" });
            steps.add("acme:index:Disk", "a", { op: "create" });
            steps.add("acme:index:Disk", "b", { op: "delete-replaced", state: { delete: true, id: "old" } });
            steps.add("acme:index:Disk", "b");
            finds(["deletes b (acme:index:Disk)"], ["creates a (acme:index:Disk)"]);
        });

        it("counts the steps of a replacement as one", () => {
            for (const op of ["create-replacement", "replace", "delete-replaced"]) {
                steps.add("acme:index:Disk", "a", { op, inputs: { n: 1 }, next: { n: 2 }, state: { delete: true } });
            }
            finds(["replaces a (acme:index:Disk): n 1 to 2"], []);
        });

        it("sees a loss inside a pool that has no nodes", () => {
            const parent = steps.cluster().pool("spare", "delete");
            steps.add("acme:index:Disk", "a", { op: "delete", parent });
            finds(["deletes a (acme:index:Disk)"], ["removes the empty pool spare"]);
        });

        it("reads a release's values from its HelmRelease, and still says so when only hidden ones change", () => {
            const release = (name: string, next?: object) => {
                const parent = steps.add("kubeadm:index:HelmRelease", name, { inputs: { values: { n: 2 } }, next });
                steps.add("kubernetes:helm.sh/v3:Release", name, { parent, inputs: { values: "[secret]" }, next: {} });
            };
            release("a", { values: { n: 3 } });
            release("b");
            finds([], ["a: n 2 to 3", "b: values changed (a secret)"]);
        });

        it("says when protection is lifted", () => {
            steps.add("acme:index:Disk", "a", { step: { oldState: { protect: true } } });
            finds([], ["**lifts the protection** of 1 resource (a) from deletion"]);
        });
    });
});
