import type { dynamic } from "@pulumi/pulumi";
import { defineProvider } from "../../../engine/provider";
import type { Image, Lookup } from "../images";

export interface PinnedImageInputs {
    /** The arguments that led to the image. */
    wanted: string;
    /** What they lead to today. */
    found: Lookup;
}

/** Keeps the image that was found first, so that a newly published one is no diff, and a withdrawn one no error. */
export const provider: dynamic.ResourceProvider = {
    ...defineProvider<PinnedImageInputs, { image: Image }>({
        replaceOn: ["wanted"],
        untracked: ["found"],
        create: async ({ found }) => ({ image: found as Image }),
    }),
    // Unlike `refusals`, this also stops a first creation, and does so in its preview.
    async check(olds: Partial<PinnedImageInputs>, news: PinnedImageInputs) {
        const reason = olds.wanted !== news.wanted && news.found.failure;
        return { inputs: news, failures: reason ? [{ property: "", reason }] : [] };
    },
};
