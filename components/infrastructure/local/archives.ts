import { mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { cachePath, sha256OfFile } from "./system/files";
import { run } from "./system/run";

/** The state knows an archive by its digest, since its path differs between checkouts. This leads back to the file. */
export function archivePath(digest: string): string {
    return cachePath("archives", digest);
}

/** Returns the file's digest, and makes `archivePath` of it a link to the file. */
export async function registerArchive(file: string): Promise<string> {
    const digest = await sha256OfFile(file);
    await mkdir(dirname(archivePath(digest)), { recursive: true });
    await run(["ln", "--symbolic", "--force", resolve(file), archivePath(digest)]);
    return digest;
}
