import { symlink } from "node:fs/promises";
import { join } from "node:path";
import type { HostImage } from "../image/layout";
import { cloneStore } from "../image/store";
import { makeFolder, putFile } from "../system/files";
import { type Host, hostFolder, type HostRef, type Network } from "./records";

/** The host's /var/lib/containerd. */
export const storeOf = (host: HostRef): string => join(hostFolder(host), "containerd");
/** A link to the image that the host was made from, which later recipes leave alone. */
export const imageLinkOf = (host: HostRef): string => join(hostFolder(host), "image");

/** Fills the host's folder with what boot.sh mounts. */
export async function makeDisk(host: Host, network: Network, image: HostImage, userData: string): Promise<void> {
    const folder = hostFolder(host);
    for (const name of ["root", "upper", "work", "kubelet"]) await makeFolder(join(folder, name));
    await symlink(image.folder, imageLinkOf(host));
    await cloneStore(image, storeOf(host));

    const put = (path: string, text: string, mode?: number): Promise<void> =>
        putFile(join(folder, "upper", path), text, mode);
    const metaData = { "instance-id": host.name, "local-hostname": host.hostname };
    await put("var/lib/cloud/seed/nocloud/meta-data", JSON.stringify(metaData));
    await put("var/lib/cloud/seed/nocloud/user-data", userData, 0o600);
    await put("etc/hostname", `${host.hostname}\n`);
    await put("etc/hosts", `127.0.0.1 localhost\n::1 localhost\n${host.address} ${host.hostname}\n`);
    // Nothing listens there, so lookups are refused at once. CoreDNS would take a loopback address for a loop.
    await put("etc/resolv.conf", `nameserver ${network.gateway}\noptions timeout:1 attempts:1\n`);
}
