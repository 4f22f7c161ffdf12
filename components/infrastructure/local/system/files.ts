import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { chmod, copyFile, mkdir, readdir, rename, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { packageFile } from "../../../package-file";
import { run } from "./run";

export function cachePath(...segments: string[]): string {
    return resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pulumi-kubeadm", ...segments);
}

export function scriptPath(...segments: string[]): string {
    return packageFile("components", "infrastructure", "local", ...segments);
}

export function readRecord<T>(file: string): T | undefined {
    return existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as T) : undefined;
}

/** A run that is killed leaves the old record or the new one, never half of one. */
export async function writeRecord(file: string, record: unknown): Promise<void> {
    await writeFile(`${file}.new`, JSON.stringify(record));
    await rename(`${file}.new`, file);
}

/** The names in a folder, which need not exist. */
export async function namesIn(folder: string): Promise<string[]> {
    return existsSync(folder) ? readdir(folder) : [];
}

/** Makes a folder and its parents readable by all, whatever the umask. */
export async function makeFolder(folder: string): Promise<void> {
    if (existsSync(folder)) return;
    await makeFolder(dirname(folder));
    await mkdir(folder, { recursive: true });
    await chmod(folder, 0o755);
}

export async function putFile(file: string, content: string, mode = 0o644): Promise<void> {
    await makeFolder(dirname(file));
    await writeFile(file, content);
    await chmod(file, mode);
}

export async function copyTo(target: string, source: string): Promise<void> {
    await makeFolder(dirname(target));
    await copyFile(source, target);
}

export async function removeFolder(folder: string): Promise<void> {
    await run(["rm", "--recursive", "--force", "--one-file-system", "--", folder], { seconds: 300 });
}

export function sha256(content: string): string {
    return createHash("sha256").update(content).digest("hex");
}

export async function sha256OfFile(file: string): Promise<string> {
    const hash = createHash("sha256");
    await pipeline(createReadStream(file), hash);
    return hash.digest("hex");
}
