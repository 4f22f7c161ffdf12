import { defineProvider } from "../../../engine/provider";
import { archivePath } from "../archives";
import { loadImages } from "../hosts/inside";
import { listHosts } from "../hosts/records";

export interface ImagesInputs {
    network: string;
    /** The digests of the image archives. */
    archives: string[];
}

async function loadEverywhere({ network, archives }: ImagesInputs): Promise<void> {
    for (const host of await listHosts(network)) await loadImages(host, archives.map(archivePath));
}

/** Brings changed archives to the hosts that exist. New hosts are made with them. */
export const provider = defineProvider<ImagesInputs>({
    create: loadEverywhere,
    update: (_olds, news) => loadEverywhere(news),
});
