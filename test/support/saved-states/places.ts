import { ETCD_VERSION } from "../../../components/infrastructure/local/hosts";
import { AwsCloud } from "../aws/cloud";
import { DataPlane as AwsDataPlane } from "../aws/data-plane";
import { awsStack, controllerImages } from "../aws/stack";
import { Cloud } from "../openstack/cloud";
import { DataPlane as OpenStackDataPlane } from "../openstack/data-plane";
import { cinderChart, controllerImage } from "../openstack/stand-ins";
import type { Project } from "../project";
import { ExistingHosts, USER } from "../ssh-hosts";

/** Takes what undoes a step. */
export type Later = (undo: () => unknown) => void;

/** An infrastructure, ready for a preview. */
export interface Place {
    /** What a new test cloud makes up anew, and so must be put into a saved state. */
    ids: Record<string, string>;
    /** Starts what `pulumi up` needs besides, and gives a stack. */
    furnish(): Promise<object>;
}

const kubernetesVersion = "1.34.3";
const pools = { general: { count: 1, labels: { tier: "web" } } };
const withoutImages = { network: { cni: "none" }, controlPlane: { etcd: { version: ETCD_VERSION } } };

export const PLACES: Record<string, (project: Project, later: Later) => Promise<Place>> = {
    local: async () => ({
        ids: {},
        furnish: async () => ({ kubernetesVersion, infrastructure: { local: {} }, controlPlane: { count: 3 }, pools }),
    }),

    ssh: async (project, later) => ({
        ids: {},
        async furnish() {
            const site = new ExistingHosts();
            await site.start();
            later(() => site.stop());
            const [first, second, bastion] = await Promise.all([site.add("a"), site.add("b"), site.addBastion(0)]);
            await project.pulumi("config", "set", "--secret", "sshKey", "--", site.key.private);
            const hosts = { "control-plane-1": first.entry, "general-1": second.entry };
            const ssh = { user: USER, privateKey: { $secret: "sshKey" }, bastion, hosts };
            return { kubernetesVersion, infrastructure: { ssh }, ...withoutImages, pools };
        },
    }),

    async openstack(project, later) {
        const cloud = await Cloud.start();
        later(() => cloud.stop());
        const tenant = await cloud.addTenant();
        Object.assign(project.env, tenant.env);
        cinderChart(project);
        const [external] = await tenant.api.list("neutron", "/networks", { name: "public" });
        return {
            ids: { project: tenant.projectId, externalNetwork: external.id },
            async furnish() {
                const imageArchives = [await controllerImage(project, kubernetesVersion)];
                const plane = await new OpenStackDataPlane(cloud, tenant, { imageArchives }).start();
                later(() => plane.stop());
                const openstack = {
                    externalNetwork: "public",
                    image: "ubuntu",
                    allowedCidrs: ["203.0.113.0/24"],
                    storage: { helm: { chart: "./cinder" } },
                };
                return {
                    kubernetesVersion,
                    infrastructure: { openstack },
                    ...withoutImages,
                    controlPlane: { ...withoutImages.controlPlane, size: "small" },
                    pools: { general: { ...pools.general, size: "small" } },
                };
            },
        };
    },

    async aws(project, later) {
        const cloud = await AwsCloud.start();
        later(() => cloud.stop());
        Object.assign(project.env, cloud.env);
        const stack = awsStack(project);
        return {
            ids: {},
            async furnish() {
                const plane = await new AwsDataPlane(cloud, await controllerImages(project)).start();
                later(() => plane.stop());
                return stack;
            },
        };
    },
};
