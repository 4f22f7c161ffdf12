import { defineProvider } from "../../../engine/provider";
import { archivePath } from "../archives";
import { hostIsRunning, type HostRequest, removeHost, startHost } from "../hosts/host";
import type { Host } from "../hosts/records";

export interface HostInputs extends Omit<HostRequest, "address" | "imageArchives"> {
    /** The digests of the image archives to preload. */
    archives: string[];
}

export type HostOutputs = Pick<Host, "address" | "podRange">;

export const provider = defineProvider<HostInputs, HostOutputs>({
    replaceOn: ["network", "hostname", "balanced"],
    untracked: ["userData", "image", "archives", "podCidr"],
    // What a killed run left under this name was never handed to anyone, so `startHost` may replace it.
    async create({ archives, ...request }) {
        const { address, podRange } = await startHost({ ...request, imageArchives: archives.map(archivePath) });
        return { address, ...(podRange && { podRange }) };
    },
    read: async (host) => (hostIsRunning(host) ? {} : "gone"),
    delete: removeHost,
});
