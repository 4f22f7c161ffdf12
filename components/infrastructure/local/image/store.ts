import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { scriptPath } from "../system/files";
import { contained, run } from "../system/run";
import type { HostImage } from "./layout";

const DATABASES = ["io.containerd.metadata.v1.bolt/meta.db", "io.containerd.snapshotter.v1.overlayfs/metadata.db"];

export const IMPORT_SECONDS = 900;

/** Gives a host its own containerd store. Layers never change, so hard links will do for all but the databases. */
export async function cloneStore(image: HostImage, store: string): Promise<void> {
    await run(["cp", "--archive", "--link", image.store, store]);
    for (const database of DATABASES) {
        await rm(join(store, database));
        await copyFile(join(image.store, database), join(store, database));
    }
}

/** Unpacks container image archives into a store that no containerd is using. */
export async function importArchives(image: HostImage, store: string, archives: string[]): Promise<void> {
    if (archives.length === 0) return;
    const script = scriptPath("image", "import.sh");
    await run(contained("unshare", "--net", "bash", script, image.folder, store, ...archives), {
        seconds: IMPORT_SECONDS,
    });
}
