import { AwsCloud, REGION } from "../test/support/aws/cloud";
import { Cloud } from "../test/support/openstack/cloud";
import { BookCluster } from "./by-the-book";
import { LiveCluster } from "./life";
import { EARLIER_VERSION, KUBERNETES_VERSION, type Sample } from "./measure";
import { emptyPreview, libraryPreview, stackPreview, stackReview } from "./previews";
import { libraryProgram, type Place } from "./stacks";

/** For each case, named `what / its baseline`, the two measurements. */
export type Round = Record<string, [Sample, Sample]>;

const SMALL = { controlPlanes: 1, workers: 3 };
const AVAILABLE = { controlPlanes: 3, workers: 3 };
const withWorkers = (workers: number) => ({ controlPlanes: 3, workers });
const allowedCidrs = ["203.0.113.0/24"];

export const SUITES: Record<string, () => Promise<Round>> = {
    async cluster() {
        const book = await BookCluster.use(SMALL, KUBERNETES_VERSION, async ({ creation }) => creation);
        const imported = await LiveCluster.use((ours) => ours.up(SMALL), libraryProgram(SMALL));
        return LiveCluster.use(async (ours) => ({
            "up from nothing, 1 + 3 / B": [await ours.up(SMALL), book],
            "the same as an imported library / B": [imported, book],
            "host start to all nodes Ready, 1 + 3 / B": [await ours.hostsToReady(), book],
            "unchanged up / B": [await ours.up(SMALL), book],
            "up that adds a worker / B": [await ours.up({ ...SMALL, workers: 4 }), book],
            "up that removes a worker / B": [await ours.up(SMALL), book],
            "destroy / B": [await ours.destroy(), book],
        }));
    },

    async available() {
        const book = await BookCluster.use(AVAILABLE, KUBERNETES_VERSION, async ({ creation }) => creation);
        const ready = await LiveCluster.use((ours) => ours.up(AVAILABLE).then(() => ours.hostsToReady()));
        return { "host start to all nodes Ready, 3 + 3 / by the book": [ready, book] };
    },

    async upgrade() {
        const book = await BookCluster.use(SMALL, EARLIER_VERSION, (cluster) => cluster.upgrade(KUBERNETES_VERSION));
        const upgrade = await LiveCluster.use(async (ours) => {
            await ours.up(SMALL, { kubernetesVersion: EARLIER_VERSION });
            return ours.up(SMALL);
        });
        return { "minor upgrade, 1 + 3 / by the book": [upgrade, book] };
    },

    async preview() {
        const [empty, fifty] = [await emptyPreview(), await stackPreview(withWorkers(50))];
        const large = await stackPreview(withWorkers(500));
        const pools = (count: number) => stackPreview({ ...withWorkers(2), pools: count });
        return {
            "preview, 3 + 10 / an empty program": [await stackPreview(withWorkers(10)), empty],
            "the same as an imported library / an empty program": [await libraryPreview(withWorkers(10)), empty],
            "preview, 3 + 500 / 3 + 50": [large, fifty],
            "preview, 30 pools / 3 pools": [await pools(30), await pools(3)],
            "review, 3 + 500 / its preview": [await stackReview(withWorkers(500)), large],
        };
    },

    /** What a bare `pulumi preview` costs, which `tools/pulumi` and `review` avoid. */
    async checkpoints() {
        const of = (skip: boolean) => stackPreview(withWorkers(500), undefined, { PULUMI_SKIP_CHECKPOINTS: `${skip}` });
        return { "preview with checkpoints, 3 + 500 / without": [await of(false), await of(true)] };
    },

    /** What exists is previewed against the real thing: Helm loads each chart, and asks the API. */
    async releases() {
        const cycle = (releases: number) =>
            LiveCluster.use(async (ours) => {
                const size = { controlPlanes: 1, workers: 1 };
                await ours.up(size);
                return [await ours.up({ ...size, releases }), await ours.preview(), await ours.destroy()];
            });
        const [few, many] = [await cycle(5), await cycle(50)];
        return {
            "up that installs 50 releases / 5": [many[0], few[0]],
            "unchanged preview, 50 releases / 5": [many[1], few[1]],
            "destroy, 50 releases / 5": [many[2], few[2]],
        };
    },

    async large() {
        const cycle = (workers: number) =>
            LiveCluster.use(async (ours) => {
                const size = { controlPlanes: 1, workers };
                const steps = [await ours.up(size), await ours.preview()];
                steps.push(await ours.up({ ...size, workers: workers + 1 }));
                steps.push(await ours.up({ ...size, workers: workers / 2 }));
                return [...steps, await ours.destroy()];
            });
        const [few, many] = [await cycle(4), await cycle(20)];
        const steps = ["up from nothing", "unchanged preview", "adding a worker", "removing half", "destroy"];
        return Object.fromEntries(steps.map((step, i) => [`${step}, 1 + 20 / 1 + 4`, [many[i], few[i]]]));
    },

    async openstack() {
        const cloud = await Cloud.start();
        try {
            const { env, projectId } = await cloud.addTenant();
            const unlimited = (...kinds: string[]) => Object.fromEntries(kinds.map((kind) => [kind, -1]));
            const quota_set = unlimited("instances", "cores", "ram", "server_groups");
            await cloud.admin.call("PUT", "nova", `/os-quota-sets/${projectId}`, { quota_set });
            await cloud.admin.call("PUT", "neutron", `/quotas/${projectId}`, { quota: unlimited("port") });
            const openstack = { externalNetwork: "public", image: "ubuntu", allowedCidrs };
            return await cloudPreviews("OpenStack", { infrastructure: { openstack }, machine: { size: "small" } }, env);
        } finally {
            await cloud.stop();
        }
    },

    async aws() {
        const cloud = await AwsCloud.start();
        const infrastructure = { aws: { region: REGION, allowedCidrs } };
        return cloudPreviews("AWS", { infrastructure }, cloud.env).finally(() => cloud.stop());
    },
};

async function cloudPreviews(cloud: string, place: Place, env: object): Promise<Round> {
    const of = (workers: number) => stackPreview(withWorkers(workers), place, env);
    const small = await of(10);
    return {
        [`preview on ${cloud}, 3 + 10 / an empty program`]: [small, await emptyPreview()],
        [`preview on ${cloud}, 3 + 130 / 3 + 10`]: [await of(130), small],
    };
}
