import * as pulumi from "@pulumi/pulumi";
import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import type { Metadata } from "../../kubernetes/objects";
import { certificateLoginOf, type Connection } from "./connection";
import { descriptionOf, type Revision, statusOf, withStatus } from "./revision";

export interface ReleaseIdentity {
    name: string;
    namespace: string;
    /** What the description of each revision that this resource makes starts with. */
    mark: string;
    /** Whether an install that fails is uninstalled. */
    atomic: boolean;
}

type Step = "install" | "upgrade";

const WORKLOADS = ["deployments", "daemonsets", "statefulsets"];

/**
 * Clears what an interrupted run left in the way, just before Helm runs. As hooks they cost an unchanged stack
 * nothing, and run on every retry, which a resource of their own would not.
 */
export function recoveryHooks(
    resourceName: string,
    { mark, ...release }: Omit<ReleaseIdentity, "mark"> & { mark: Promise<string> },
    connection: pulumi.Output<Connection>,
): pulumi.ResourceHookBinding {
    // Pulumi's mocks fail on any hook.
    if (!pulumi.runtime.getMonitor()?.registerResourceHook) return {};
    const known = new Promise<Connection>((resolve) => connection.apply(resolve));
    const before = (step: Step): pulumi.ResourceHook[] => [
        new pulumi.ResourceHook(`${step} ${release.namespace}/${release.name}: ${resourceName}`, async () =>
            recover(step, { ...release, mark: await mark }, await known),
        ),
    ];
    return { beforeCreate: before("install"), beforeUpdate: before("upgrade") };
}

async function recover(step: Step, release: ReleaseIdentity, connection: Connection): Promise<void> {
    const access = certificateLoginOf(connection);
    if (!access) return;
    const api = new KubernetesApi(access);
    const { name, namespace } = release;
    const secrets = `/api/v1/namespaces/${namespace}/secrets`;
    const revisions = await api.list<Revision>(secrets, { labelSelector: `owner=helm,name=${name}` });
    const pending = revisions.filter((revision) => statusOf(revision).startsWith("pending-"));
    if (step === "install" ? !isAbandoned(revisions, release) : pending.length === 0) return;
    await pulumi.log.info(`Recovering release ${namespace}/${name}, which an interrupted run left unfinished.`);

    if (step === "install") {
        // Without its records Helm installs afresh, and takes the objects over by their annotations.
        await releaseWorkloads(api, release);
        for (const { metadata } of revisions) await api.delete(`${secrets}/${metadata.name}`);
        return;
    }
    // With none deployed, Helm starts from the failed revision, and so also takes back what that one added.
    const deployed = revisions.filter((revision) => statusOf(revision) === "deployed");
    for (const revision of [...deployed, ...pending]) {
        const status = pending.includes(revision) ? "failed" : "superseded";
        await api.patch(`${secrets}/${revision.metadata.name}`, withStatus(revision, status));
    }
}

/** Whether these revisions are the remains of an install, and not a working release that the state does not own. */
export function isAbandoned([first, ...later]: Revision[], { mark, atomic }: ReleaseIdentity): boolean {
    if (!first || later.length > 0) return false;
    const status = statusOf(first);
    // An atomic install leaves no failed revision. Someone else's may be serving, and a rollback would delete its data.
    if (status === "failed") return !atomic;
    // Our own install can have finished after the engine died.
    return !["deployed", "superseded"].includes(status) || descriptionOf(first).startsWith(mark);
}

/**
 * An install removes no field from an object that it takes over, not even the one that made the first try hang.
 * So workloads are made anew. Their pods and volumes stay, for the new ones to adopt.
 */
async function releaseWorkloads(api: KubernetesApi, { name, namespace }: ReleaseIdentity): Promise<void> {
    for (const kind of WORKLOADS) {
        const path = `/apis/apps/v1/namespaces/${namespace}/${kind}`;
        for (const { metadata } of await api.list<{ metadata: Metadata }>(path)) {
            const owner = ["name", "namespace"].map((key) => metadata.annotations?.[`meta.helm.sh/release-${key}`]);
            if (owner[0] !== name || owner[1] !== namespace) continue;
            await api.delete(`${path}/${metadata.name}?propagationPolicy=Orphan`);
            await waitFor(`${kind}/${metadata.name} to go`, 120, async () => {
                if (await api.find(`${path}/${metadata.name}`)) throw new Error("it is still there");
            });
        }
    }
}
