import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { cachePath, removeFolder } from "../system/files";
import { withLock } from "../system/lock";
import { BUILD_PROGRAMS, demand, machineProblems } from "../system/requirements";
import { buildImage, type Progress } from "./build";
import { type HostImage, imageAt } from "./layout";
import { DEBIAN_KEYRING, recipeHash } from "./recipe";

const OTHER_BUILD_SECONDS = 3600;

/** Where the image of the current recipe is, or will be. Another recipe gets another folder. */
export function hostImage(): HostImage {
    return imageAt(cachePath("images", recipeHash()));
}

/** What keeps this machine from building the image. Nothing, once it is built. */
export function buildProblems(): string[] {
    if (process.platform !== "linux" || existsSync(hostImage().folder)) return [];
    const keyring = `needs ${DEBIAN_KEYRING}: install the package debian-archive-keyring`;
    return [...machineProblems(BUILD_PROGRAMS), ...(existsSync(DEBIAN_KEYRING) ? [] : [keyring])];
}

/** Builds the image unless it is cached. Only a build needs the network: Debian's archive and conda-forge. */
export async function ensureImage(progress: Progress = console.error): Promise<HostImage> {
    const image = hostImage();
    if (existsSync(image.folder)) return image;
    demand("Building the host image", buildProblems());

    await withLock(cachePath("images", "lock"), OTHER_BUILD_SECONDS, async () => {
        if (existsSync(image.folder)) return;
        const workshop = cachePath("images", "unfinished");
        await removeFolder(workshop);
        await mkdir(workshop, { mode: 0o700 });
        try {
            await rename((await buildImage(workshop, progress)).folder, image.folder);
        } finally {
            await removeFolder(workshop);
        }
    });
    return image;
}
