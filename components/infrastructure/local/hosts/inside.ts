import { createReadStream, existsSync } from "node:fs";
import { imageAt } from "../image/layout";
import { IMPORT_SECONDS, importArchives } from "../image/store";
import { run, type RunOptions } from "../system/run";
import { imageLinkOf, storeOf } from "./disk";
import { hostDaemon, type HostRef } from "./records";

const PATH = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin";

/** Runs a command on a host as root, without SSH, and returns what it printed. */
export async function runOnHost(host: HostRef, command: string[], options?: RunOptions): Promise<string> {
    const { pid } = hostDaemon(host);
    if (pid === undefined) throw new Error(`The local host ${host.name} is not running`);
    return run(["nsenter", "--target", String(pid), "--all", "--", "/usr/bin/env", "-i", PATH, ...command], options);
}

/** Adds container image archives to a host, through its containerd if that runs. */
export async function loadImages(host: HostRef, archives: string[]): Promise<void> {
    const { pid } = hostDaemon(host);
    if (pid === undefined || !existsSync(`/proc/${pid}/root/run/containerd/containerd.sock`)) {
        return importArchives(imageAt(imageLinkOf(host)), storeOf(host), archives);
    }
    for (const archive of archives) {
        const options = { stdin: createReadStream(archive), seconds: IMPORT_SECONDS };
        await runOnHost(host, ["ctr", "--namespace", "k8s.io", "images", "import", "-"], options);
    }
}
