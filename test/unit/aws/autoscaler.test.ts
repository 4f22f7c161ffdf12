import assert from "node:assert/strict";
import * as k8s from "@pulumi/kubernetes";
import { ClusterAutoscaler } from "../../../components";
import { problemsOf, resourcesOf } from "./support";

const aws = { region: "eu-west-1", clusterName: "prod" };

function autoscaler(args: object) {
    const provider = new k8s.Provider("any", { kubeconfig: "unused" });
    return new ClusterAutoscaler("own", { kubernetesVersion: "1.35", aws, ...args }, { provider });
}

describe("ClusterAutoscaler", function () {
    this.timeout(60_000);

    it("turns its options into flags, and picks the image of the minor version", async () => {
        const made = await resourcesOf(() =>
            autoscaler({
                aws: { ...aws, groups: [{ name: "gpu$(A)", min: 0, max: 4 }] },
                priorities: ["spot", ".*"],
                scaleDown: { utilizationThreshold: 0.7, delayAfterAddSeconds: 0, skipSystemPods: false },
                limits: { cores: 64 },
                args: { v: "4" },
            }),
        );
        const [{ image, args }] = made.Deployment.own.spec.template.spec.containers;
        assert.match(image, /cluster-autoscaler:v1\.35\.\d+$/);
        assert.deepEqual(args, [
            "--cloud-provider=aws",
            "--node-group-auto-discovery=asg:tag=k8s.io/cluster-autoscaler/enabled,k8s.io/cluster-autoscaler/prod",
            "--nodes=0:4:gpu$$(A)",
            "--namespace=kube-system",
            "--leader-elect-resource-name=cluster-autoscaler",
            "--status-config-map-name=cluster-autoscaler-status",
            "--expander=priority,least-waste",
            "--scale-down-utilization-threshold=0.7",
            "--scale-down-delay-after-add=0s",
            "--skip-nodes-with-system-pods=false",
            "--cores-total=0:64",
            "--v=4",
        ]);
        assert.equal(made.ConfigMap.own.data.priorities, `2:\n  - "spot"\n1:\n  - ".*"\n`);
    });

    it("lives wholly in its namespace, with a role and no user ID of its own choosing", async () => {
        const roleArn = "arn:aws:iam::123456789012:role/scaler";
        const made = await resourcesOf(() => autoscaler({ namespace: "ops", aws: { ...aws, roleArn } }));
        for (const kind of ["ServiceAccount", "Role", "RoleBinding", "Lease", "Deployment"]) {
            assert.equal(made[kind].own.metadata.namespace, "ops");
        }
        assert.equal(made.ClusterRoleBinding.own.roleRef.name, "ops:cluster-autoscaler");
        assert.equal(made.ServiceAccount.own.metadata.annotations["eks.amazonaws.com/role-arn"], roleArn);
        assert.doesNotMatch(JSON.stringify(made.Deployment), /runAsUser|"hostNetwork":true/);
    });

    it("keeps access keys in a Secret, and restarts when they change", async () => {
        const withKey = (secret) =>
            resourcesOf(() => autoscaler({ aws: { ...aws, accessKeys: { id: "AKIA", secret } } }));
        const [first, second] = [await withKey("hunter2"), await withKey("hunter3")];
        assert.equal(first.Secret.own.stringData.AWS_SECRET_ACCESS_KEY, "hunter2");
        assert.doesNotMatch(JSON.stringify(first.Deployment), /hunter2/);
        assert.notDeepEqual(first.Deployment.own.spec.template, second.Deployment.own.spec.template);
    });

    it("refuses what could not work", async () => {
        await resourcesOf(() => {
            const refusal = (args) => problemsOf(() => autoscaler(args)).join();
            assert.match(refusal({ aws: { region: "eu-west-1" } }), /needs clusterName or groups/);
            assert.match(refusal({ kubernetesVersion: "1.29" }), /^image: is required/);
            assert.match(refusal({ expanders: ["priority"] }), /^priorities: must be given/);
            assert.throws(() => new ClusterAutoscaler("x", { kubernetesVersion: "1.35", aws }), /Kubernetes provider/);
        });
    });
});
