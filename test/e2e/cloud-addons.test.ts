import assert from "node:assert/strict";
import type { Kubectl } from "../support/kubectl";
import { Project } from "../support/project";

const PASSWORD = `marker #;$"'\\ password`;

const PROGRAM = `
const pulumi = require("@pulumi/pulumi");
const { Cluster, ClusterAutoscaler } = require("pulumi-kubeadm");
const { AwsCloudController } = require("pulumi-kubeadm/aws");
const { LocalInfrastructure } = require("pulumi-kubeadm/local");
const { OpenStackCloudController } = require("pulumi-kubeadm/openstack");
const { password } = require("./settings.json");

const kubernetesVersion = "1.34.3";
const cluster = new Cluster("test", { kubernetesVersion, infrastructure: new LocalInfrastructure("test") });
exports.kubeconfig = cluster.kubeconfig;

// Their images cannot be pulled here, so their pods are not waited for.
const notAwaited = ({ type, props, opts }) => {
    if (!type.startsWith("kubernetes:apps/")) return undefined;
    const metadata = { ...props.metadata, annotations: { "pulumi.com/skipAwait": "true" } };
    return { props: { ...props, metadata }, opts };
};
if (password) {
    const opts = { provider: cluster.provider, transformations: [notAwaited] };
    const common = { kubernetesVersion, clusterName: "test" };
    const credentials = {
        authUrl: "https://keystone.test/v3",
        username: "demo",
        password: pulumi.secret(password),
        projectName: "demo",
        userDomainName: "Default",
        projectDomainName: "Default",
    };
    new OpenStackCloudController("openstack", { ...common, credentials }, opts);
    const aws = { region: "eu-west-1", clusterName: "test" };
    new AwsCloudController("aws", { kubernetesVersion, ...aws }, opts);
    new ClusterAutoscaler("autoscaler", { kubernetesVersion, namespace: "default", aws }, opts);
}
`;

describe("the clouds' controllers, alone on a real API server", () => {
    const KINDS = "daemonsets,deployments,serviceaccounts,secrets,roles,rolebindings,clusterroles,clusterrolebindings";
    let project: Project;
    let kubectl: Kubectl;
    let atStart: string;

    const up = (settings: object) => {
        project.write("settings.json", JSON.stringify(settings));
        return project.up();
    };
    const objects = () => kubectl.run("get", KINDS, "--all-namespaces", "--output", "name");
    const openStackPod = async () =>
        (await kubectl.get("-n", "kube-system", "daemonset", "openstack-cloud-controller-manager")).spec.template.spec;
    const may = async (account: string, ...request: string[]) =>
        (await kubectl.attempt("auth", "can-i", ...request, "--as", `system:serviceaccount:${account}`)).ok;

    after(() => project.dispose());

    it("are accepted, and preview empty", async () => {
        project = await Project.create(PROGRAM);
        await up({});
        kubectl = await project.kubectl();
        atStart = await objects();
        await up({ password: PASSWORD });
        assert.match(await objects(), /aws-cloud-controller-manager[^]*cluster-autoscaler/);
        assert.match((await openStackPod()).containers[0].image, /:v1\.34\./);
        assert.deepEqual(await project.preview(), []);
    });

    it("may do their work, and not read everyone's Secrets", async () => {
        const openStack = "kube-system:openstack-cloud-controller-manager";
        assert.ok(await may(openStack, "patch", "nodes", "--subresource", "status"));
        assert.ok(await may(openStack, "patch", "services", "--subresource", "status", "--all-namespaces"));
        assert.ok(
            await may("default:cluster-autoscaler", "create", "pods", "--subresource", "eviction", "--all-namespaces"),
        );
        assert.ok(!(await may("default:cluster-autoscaler", "list", "secrets", "--all-namespaces")));
    });

    it("restart with a new password, which stays secret", async () => {
        const { volumes } = await openStackPod();
        await up({ password: `${PASSWORD} 2` });
        assert.notDeepEqual((await openStackPod()).volumes, volumes);
        assert.doesNotMatch(project.transcript + project.storedState(), /marker #/);
    });

    it("leave nothing when they are removed", async () => {
        await up({});
        const known = new Set(atStart.split("\n"));
        // The controller manager may still have been making its own accounts at the start.
        const isOurs = (name: string) =>
            !known.has(name) && /openstack|aws|autoscaler/.test(name.replace("horizontal-pod-autoscaler", ""));
        assert.deepEqual((await objects()).split("\n").filter(isOurs), []);
    });
});
