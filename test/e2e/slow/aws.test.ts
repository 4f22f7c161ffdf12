import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { waitFor } from "../../../components/engine/wait";
import { AUTOSCALER } from "../../support/autoscaler";
import { AwsCloud } from "../../support/aws/cloud";
import { DataPlane } from "../../support/aws/data-plane";
import { awsStack, CONTROLLERS, controllerImages } from "../../support/aws/stack";
import { onHost } from "../../support/hosts";
import { type Kubectl, webServer } from "../../support/kubectl";
import { Project } from "../../support/project";

const SECONDS = 600;
const KEEP = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
const KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGb8zq1m0Vq3l1mQ0Jm8bC9mJ8bq0o7uQz2yqv0m1X5d ops";

describe("A cluster on moto, with a local host behind each instance", () => {
    let cloud: AwsCloud, plane: DataPlane, project: Project, kubectl: Kubectl;
    let stack, controlPlane: string;

    const group = async () => (await cloud.call("autoscaling", "describe_auto_scaling_groups")).AutoScalingGroups[0];
    const batchNodes = async () => (await kubectl.get("nodes", "--selector", "pulumi-kubeadm/pool=batch")).items;
    const isReady = (node) => node.status.conditions.some(({ type, status }) => type === "Ready" && status === "True");
    const instances = async () =>
        (await cloud.call("ec2", "describe_instances")).Reservations.flatMap((reservation) => reservation.Instances);

    before(async () => {
        [cloud, project] = await Promise.all([AwsCloud.start(), Project.create()]);
        Object.assign(project.env, cloud.env);
        plane = await new DataPlane(cloud, await controllerImages(project)).start();
        stack = awsStack(project);
    });

    after(async () => {
        await plane?.stop();
        cloud?.stop();
        rmSync(project.folder, { recursive: true });
    });

    it("refuses too much user-data before it makes anything", async () => {
        const files = { "/etc/blob": { content: randomBytes(12_000).toString("base64") } };
        project.writeStack({ ...stack, nodes: { ...stack.nodes, files } });
        assert.match(
            await project.failedUp(),
            /pools\.batch: needs about \d{5} bytes of user-data, and the limit is 16384/,
        );
        assert.deepEqual(await cloud.leftovers(), []);
    });

    it("comes up, and the real cloud controller initialises its nodes", async () => {
        project.writeStack(stack);
        await project.up();
        kubectl = await project.kubectl();
        [controlPlane] = (await project.outputs()).controlPlaneAddresses;

        const nodes = await waitFor("the nodes to be initialised", SECONDS, async () => {
            const { items } = await kubectl.get("nodes");
            assert.ok(items.every((node) => isReady(node) && node.metadata.labels["topology.kubernetes.io/zone"]));
            return items;
        });
        const expected = (await instances())
            .filter(({ Tags }) => !Tags.some(({ Value }) => Value === "test-bastion"))
            .map((one) => `${one.PrivateDnsName} aws:///${one.Placement.AvailabilityZone}/${one.InstanceId}`);
        assert.equal(expected.length, 2);
        assert.deepEqual(nodes.map((node) => `${node.metadata.name} ${node.spec.providerID}`).sort(), expected.sort());

        const { metadata, parameters } = await kubectl.get("storageclass", "gp3");
        assert.equal(metadata.annotations["storageclass.kubernetes.io/is-default-class"], "true");
        assert.equal(parameters.encrypted, "true");
    });

    it("keeps its nodes private, with IMDSv2 and encrypted disks", async () => {
        const all = await instances();
        assert.equal(all.filter((one) => one.PublicIpAddress).length, 1);
        for (const { MetadataOptions, BlockDeviceMappings, Tags } of all) {
            assert.equal(MetadataOptions.HttpTokens, "required");
            assert.ok(Tags.some(({ Key, Value }) => Key === "team" && Value === "platform"));
            const VolumeIds = BlockDeviceMappings.map(({ Ebs }) => Ebs.VolumeId);
            assert.ok((await cloud.call("ec2", "describe_volumes", { VolumeIds })).Volumes[0].Encrypted);
        }
    });

    it("changes a launch template only after the control planes", async () => {
        const template = (await project.resources()).find(({ type }) => type.endsWith(":LaunchTemplate"));
        assert.ok(template.dependencies.some((urn) => urn.endsWith(":Member::test-control-plane-1")));
    });

    it("has no join token in its launch template", async () => {
        const { LaunchTemplateId } = (await group()).LaunchTemplate;
        const versions = await cloud.call("ec2", "describe_launch_template_versions", { LaunchTemplateId });
        const userData = gunzipSync(
            Buffer.from(versions.LaunchTemplateVersions[0].LaunchTemplateData.UserData, "base64"),
        );
        assert.match(userData.toString(), /@JOIN_TOKEN@/);
        assert.doesNotMatch(userData.toString(), /PRIVATE KEY|\b[a-z0-9]{6}\.[a-z0-9]{16}\b/);
    });

    it(`grows from zero for ${AUTOSCALER ? "a pending pod" : "a call to AWS (CLUSTER_AUTOSCALER is not set)"}, after every token is gone`, async () => {
        await kubectl.run(
            "delete",
            "secrets",
            "-n",
            "kube-system",
            "--field-selector",
            "type=bootstrap.kubernetes.io/token",
        );
        // In place of waiting for its next round.
        await onHost(controlPlane, "systemctl restart join-token-publisher");

        const tolerations = [{ key: "batch", operator: "Exists" }];
        const spec = webServer("job", { nodeSelector: { work: "batch" }, tolerations });
        await kubectl.apply({ apiVersion: "v1", kind: "Pod", metadata: { name: "job", labels: { app: "job" } }, spec });
        if (!AUTOSCALER) await resize(1);
        await kubectl.run("wait", "--for=condition=Ready", "pod/job", `--timeout=${SECONDS}s`);
        assert.equal(await waitFor("its log", SECONDS, () => kubectl.run("logs", "job")), "job");
        assert.equal((await group()).DesiredCapacity, 1);
    });

    it("takes a node that is added outside Pulumi, with its labels and taints", async () => {
        await resize(2);
        const nodes = await waitFor("the second node", SECONDS, async () => {
            const ready = (await batchNodes()).filter(isReady);
            assert.equal(ready.length, 2);
            return ready;
        });
        await kubectl.run("annotate", "nodes", "--selector", "work=batch", `${KEEP}=true`);
        const ids = (await group()).Instances.map(({ InstanceId }) => InstanceId);
        assert.deepEqual(nodes.map(({ spec }) => spec.providerID.split("/").at(-1)).sort(), ids.sort());
        for (const { metadata, spec } of nodes) {
            assert.equal(metadata.labels.work, "batch");
            assert.deepEqual(
                spec.taints.filter(({ key }) => key === "batch"),
                [{ key: "batch", value: "true", effect: "NoSchedule" }],
            );
        }
    });

    it("previews empty after a refresh, although a Service has a load balancer and a newer image is out", async () => {
        const spec = { type: "LoadBalancer", selector: { app: "job" }, ports: [{ port: 8080 }] };
        await kubectl.apply({ apiVersion: "v1", kind: "Service", metadata: { name: "job" }, spec });
        await kubectl.run(
            "wait",
            "--for=jsonpath={.status.loadBalancer.ingress}",
            "service/job",
            `--timeout=${SECONDS}s`,
        );
        await cloud.publishNewerImage();
        await project.refresh();
        assert.deepEqual(await project.preview(), []);
    });

    it("keeps its size and its instances when sizes, images, keys and labels change", async () => {
        const { aws } = stack.infrastructure;
        Object.assign(aws, { size: "m5.large", image: "ami-00000000000000002", diskGib: 60 });
        aws.allowedCidrs = ["198.51.100.0/24", ...aws.allowedCidrs, "198.51.100.0/24"];
        stack.nodes.adminUser = { sshKeys: [KEY] };
        stack.pools.batch.labels.tier = "cheap";
        project.writeStack(stack);

        const changes = await project.up();
        assert.deepEqual(
            changes.filter((change) => / Instance |^(replace|delete)\S* (?!AwsImage)/.test(change)),
            [],
        );
        assert.equal(changes.filter((change) => change.includes("SecurityGroupIngressRule")).length, 2);
        assert.ok(changes.includes("update LaunchTemplate test-batch"));
        assert.equal((await group()).DesiredCapacity, 2);
        assert.deepEqual(
            (await batchNodes()).map(({ metadata }) => metadata.labels.tier),
            ["cheap", "cheap"],
        );
    });

    if (!AUTOSCALER) console.log("CLUSTER_AUTOSCALER is not set, so scaling down is not tested.");
    else
        it("loses its idle node to the autoscaler", async () => {
            await kubectl.run("annotate", "nodes", "--selector", "work=batch", `${KEEP}-`);
            await waitFor("the node to go", SECONDS, async () => assert.equal((await batchNodes()).length, 1));
            assert.equal((await group()).DesiredCapacity, 1);
        });

    it("drains a pool that is removed before its machines go, and leaves nothing of the autoscaler", async () => {
        delete stack.pools.batch;
        project.writeStack(stack);
        const changes = await project.up();
        assert.deepEqual(
            changes.filter((change) => / (ElasticMembers|Group) /.test(change)),
            ["delete ElasticMembers test-batch", "delete Group test-batch"],
        );
        assert.deepEqual(await batchNodes(), []);
        assert.match(await auditLog(), /\/pods\/job\/eviction/);

        const kinds =
            "deployments,pods,configmaps,secrets,leases,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings";
        assert.doesNotMatch(
            await kubectl.run("get", kinds, "--all-namespaces", "--output", "name"),
            /cluster-autoscaler|pool-keeper|deployment.*placeholders/,
        );
        assert.equal(await onHost(controlPlane, "systemctl is-active join-token-publisher || true"), "inactive");
    });

    it("has denied its controllers nothing", async () => {
        const events = (await auditLog()).split("\n").map((line) => JSON.parse(line));
        for (const account of CONTROLLERS) {
            const own = events.filter(({ user }) => user.username === account);
            assert.ok(
                own.some(({ verb }) => verb === "watch"),
                `${account} has watched nothing`,
            );
            assert.deepEqual(
                own
                    .filter((event) => event.responseStatus?.code === 403)
                    .map((event) => `${event.verb} ${event.requestURI}`),
                [],
            );
        }
        const { faults, roleCalls } = await cloud.record();
        assert.deepEqual(faults, []);
        assert.ok(roleCalls.includes("elasticloadbalancing:CreateLoadBalancer"));
    });

    it("is destroyed in an order that AWS accepts, and leaves nothing", async () => {
        await project.destroy();
        assert.deepEqual(await cloud.leftovers(), []);
        assert.deepEqual((await cloud.record()).faults, []);
    });

    async function resize(DesiredCapacity: number) {
        const { AutoScalingGroupName } = await group();
        await cloud.call("autoscaling", "set_desired_capacity", { AutoScalingGroupName, DesiredCapacity });
    }

    function auditLog() {
        return onHost(controlPlane, "cat /var/log/kubernetes/audit/audit.log");
    }
});
