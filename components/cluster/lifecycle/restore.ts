import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { controlPlaneNodes, deleteControlPlane } from "../../kubernetes/control-planes";
import { restoreJob } from "../../node/kubeadm-jobs";
import { runJob, upload } from "../../remote/run-job";
import { clusterIsRunning, enrolmentOf } from "./enrolment";
import { ensureRegistered } from "./join";
import { applyMarks } from "./mark";
import { type ControlPlaneInputs, ENDPOINT_SECONDS, settingsOf } from "./node";

/** A file on the operator's machine, or the name of an object in the backup bucket. */
export type RestoreSource = { file: string } | { object: string };

export function restoreRefusals({ controlPlane }: ControlPlaneInputs, source: RestoreSource): string[] {
    if ("file" in source)
        return existsSync(source.file) ? [] : [`controlPlane.restore.file: there is no ${source.file}.`];
    return controlPlane.backup.s3 ? [] : ["controlPlane.restore.object needs controlPlane.backup.s3."];
}

/** Starts the cluster again from a backup, on a new first control plane. The others then join as usual. */
export async function restore(first: ControlPlaneInputs, source: RestoreSource): Promise<void> {
    const id = JSON.stringify(source);
    const { isEnrolled, restoredFrom } = await enrolmentOf(first);
    // An interrupted run may have got this far already.
    if (restoredFrom !== id) {
        if (await clusterIsRunning(first)) {
            throw new Error(
                "Nothing was restored, because the cluster is running and would lose its newer data. Remove controlPlane.restore.",
            );
        }
        if (isEnrolled) {
            throw new Error(
                `Nothing was restored, because ${first.name} still holds etcd's data. Raise controlPlane.generation to get new machines.`,
            );
        }
        if ("file" in source)
            await upload(first, await readFile(source.file), "/var/backups/pulumi-kubeadm/restore.db.gz");
        await runJob(
            first,
            restoreJob(settingsOf(first), first.controlPlane, id, "object" in source ? source.object : ""),
        );
    }

    const api = new KubernetesApi(first.api);
    await waitFor("the restored API", ENDPOINT_SECONDS, async () => {
        for (const { metadata, spec } of await controlPlaneNodes(api)) {
            // A Node of this name may be the lost machine's, and its provider ID cannot be changed.
            if (metadata.name !== first.name || spec.providerID !== first.providerId)
                await deleteControlPlane(api, metadata.name);
        }
    });
    await ensureRegistered(first);
    await applyMarks(first);
}
