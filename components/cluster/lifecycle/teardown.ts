import { defineProvider } from "../../engine/provider";
import { waitFor } from "../../engine/wait";
import { type ApiAccess, ignoreStatus, KubernetesApi } from "../../kubernetes/api";
import type { Metadata } from "../../kubernetes/objects";

const ANSWER_SECONDS = 30;
const REMOVAL_SECONDS = 900;
const QUOTA = "pulumi-kubeadm-teardown";

export interface TeardownInputs {
    api: ApiAccess;
    /** The CSI driver whose volumes are the cloud's. */
    volumeDriver: string;
    deleteVolumes: boolean;
}

interface Service {
    metadata: Metadata;
    spec: { type: string };
}

interface Volume {
    metadata: Metadata;
    spec: {
        csi?: { driver: string; volumeHandle: string };
        claimRef?: { namespace: string; name: string };
        persistentVolumeReclaimPolicy: string;
    };
}

interface PodWithVolumes {
    metadata: Metadata;
    spec: { volumes?: { name: string; persistentVolumeClaim?: { claimName: string }; ephemeral?: object }[] };
}

/** Its deletion has the cluster's controllers remove what they made in the cloud, which is in no Pulumi state. */
export const provider = defineProvider<TeardownInputs, { isBarred?: true }>({
    // A destroy may have been given up at any point, and the cluster then lives on.
    create: liftBars,
    update: async (olds, news) => (olds.isBarred ? liftBars(news) : undefined),
    read: ({ api }) =>
        barsOf(new KubernetesApi(api)).then(
            (bars) => (bars.length > 0 ? { isBarred: true } : {}),
            // An API that cannot be reached says nothing about them.
            () => ({}),
        ),
    delete: (inputs) =>
        tearDown(inputs).catch(async (error: Error) => {
            await liftBars(inputs).catch(() => {});
            throw error;
        }),
});

export async function tearDown(
    inputs: TeardownInputs,
    seconds = { answer: ANSWER_SECONDS, removal: REMOVAL_SECONDS },
    tell = console.warn,
): Promise<void> {
    const api = new KubernetesApi(inputs.api);
    const volumes = await waitFor("the API", seconds.answer, () => volumesOf(api, inputs)).catch(
        (error: Error) => error,
    );
    if (volumes instanceof Error) {
        return tell(
            `${volumes.message}. Load balancers and volumes that the cluster made stay in the cloud: delete them there.`,
        );
    }

    const isDoomed = ({ spec }: Volume): boolean =>
        inputs.deleteVolumes && spec.persistentVolumeReclaimPolicy === "Delete" && spec.claimRef !== undefined;
    await waitFor("the cluster's controllers to clean up", seconds.removal, async () => {
        const doomed = (await volumesOf(api, inputs)).filter(isDoomed);
        const left = [...(await deleteBalancedServices(api, inputs)), ...(await deleteClaims(api, inputs, doomed))];
        if (left.length === 0) return;
        throw new Error(
            `${left.join(", ")} still there. \`kubectl describe\` says why. To go on regardless, remove their finalizers, and delete in the cloud what they stood for.`,
        );
    });

    const kept = volumes
        .filter((volume) => !isDoomed(volume))
        .map(({ spec: { csi, claimRef: claim } }) => `  ${csi?.volumeHandle} ${claim ? nameOf(claim) : "unclaimed"}`);
    if (kept.length > 0) tell(["These volumes stay in the cloud:", ...kept].join("\n"));
}

async function volumesOf(api: KubernetesApi, { volumeDriver }: TeardownInputs): Promise<Volume[]> {
    return (await api.list<Volume>("/api/v1/persistentvolumes")).filter(
        ({ spec }) => spec.csi?.driver === volumeDriver,
    );
}

/** Names those that it found. The controller's finalizer keeps a Service until its load balancer is gone. */
async function deleteBalancedServices(api: KubernetesApi, inputs: TeardownInputs): Promise<string[]> {
    const services = (await api.list<Service>("/api/v1/services")).filter(
        ({ spec, metadata }) =>
            spec.type === "LoadBalancer" ||
            metadata.finalizers?.includes("service.kubernetes.io/load-balancer-cleanup"),
    );
    for (const { metadata } of services.filter((service) => !service.metadata.deletionTimestamp)) {
        await barNewOnes(api, inputs, metadata.namespace);
        await api.delete(pathOf("services", metadata));
    }
    return services.map(({ metadata }) => `Service ${nameOf(metadata)}`);
}

/** Names the volumes. A claim goes only after the pods that use it, and its volume then follows. */
async function deleteClaims(api: KubernetesApi, inputs: TeardownInputs, volumes: Volume[]): Promise<string[]> {
    const claims = volumes.flatMap(({ spec }) => spec.claimRef ?? []);
    for (const namespace of new Set(claims.map((claim) => claim.namespace))) {
        const names = new Set(claims.filter((claim) => claim.namespace === namespace).map((claim) => claim.name));
        await barNewOnes(api, inputs, namespace);
        for (const name of names) await api.delete(pathOf("persistentvolumeclaims", { namespace, name }));
        for (const { metadata, spec } of await api.list<PodWithVolumes>(`/api/v1/namespaces/${namespace}/pods`)) {
            const usesOne = spec.volumes?.some(({ name, persistentVolumeClaim, ephemeral }) =>
                names.has(ephemeral ? `${metadata.name}-${name}` : (persistentVolumeClaim?.claimName ?? "")),
            );
            if (usesOne && !metadata.deletionTimestamp) await api.delete(pathOf("pods", metadata));
        }
    }
    return volumes.map(({ metadata }) => `PersistentVolume ${metadata.name}`);
}

/** Keeps an operator or a StatefulSet from making again what is being deleted. A namespace that is going refuses. */
async function barNewOnes(api: KubernetesApi, { deleteVolumes }: TeardownInputs, namespace?: string): Promise<void> {
    const hard = { "services.loadbalancers": "0", ...(deleteVolumes && { persistentvolumeclaims: "0" }) };
    await api
        .create(`/api/v1/namespaces/${namespace}/resourcequotas`, { metadata: { name: QUOTA }, spec: { hard } })
        .catch(ignoreStatus(409))
        .catch(ignoreStatus(403))
        .catch(ignoreStatus(404));
}

function barsOf(api: KubernetesApi): Promise<{ metadata: Metadata }[]> {
    return api.list("/api/v1/resourcequotas", { fieldSelector: `metadata.name=${QUOTA}` });
}

function liftBars(inputs: TeardownInputs): Promise<void> {
    const api = new KubernetesApi(inputs.api);
    return waitFor("the API", ANSWER_SECONDS, async () => {
        for (const { metadata } of await barsOf(api)) await api.delete(pathOf("resourcequotas", metadata));
    });
}

type Named = Pick<Metadata, "namespace" | "name">;
const nameOf = ({ namespace, name }: Named): string => `${namespace}/${name}`;
const pathOf = (kind: string, { namespace, name }: Named): string => `/api/v1/namespaces/${namespace}/${kind}/${name}`;
