import { defineProvider } from "../../../engine/provider";
import type { Image } from "../images";

export interface PinnedImageInputs {
    /** The arguments that led to the image. */
    wanted: string;
    /** What they lead to today. */
    found: Image;
}

/** Keeps the image that was found first, so that a newly published one is no diff. */
export const provider = defineProvider<PinnedImageInputs, { image: Image }>({
    replaceOn: ["wanted"],
    untracked: ["found"],
    create: async ({ found }) => ({ image: found }),
});
