import { mkdir, readlink, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { namesIn } from "../system/files";

/*
 * Who has which address or range. A claim is a symbolic link from the value to its owner's name: making one is
 * atomic, so processes need no lock to share the folder.
 */

/** Takes the first free one of `candidates`, or gives undefined. */
export async function claim(folder: string, owner: string, candidates: Iterable<string>): Promise<string | undefined> {
    await mkdir(folder, { recursive: true });
    for (const value of candidates) {
        const link = join(folder, encodeURIComponent(value));
        try {
            await symlink(owner, link);
            return value;
        } catch (error) {
            if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
        }
    }
    return undefined;
}

export async function release(folder: string, owner: string): Promise<void> {
    for (const name of await namesIn(folder)) {
        // Another owner may be releasing this very claim.
        const holder = await readlink(join(folder, name)).catch(() => undefined);
        if (holder === owner) await rm(join(folder, name));
    }
}
