import { changed, defineProvider, UNKNOWN } from "../../../engine/provider";

export interface LayoutInputs {
    region: string;
    nodeCidr: string;
    public: boolean;
    /** The user's own, or "a new VPC". */
    vpc: string;
    /** Zones, or the IDs of the user's subnets. */
    places: string[];
}

/** Comes before the whole network, and refuses the changes to it that would cut running machines off. */
export const provider = defineProvider<LayoutInputs>({
    refusals(olds, news) {
        const remedy = "since machines depend on it. Change it back, or make a new cluster.";
        const dropped = news.places.includes(UNKNOWN)
            ? []
            : olds.places.filter((place) => !news.places.includes(place));
        return [
            ...changed(olds, news, ["region", "nodeCidr", "public", "vpc"])
                .filter((key) => news[key] !== UNKNOWN)
                .map((key) => `${key} cannot change from ${olds[key]} to ${news[key]}, ${remedy}`),
            ...dropped.map((place) => `${place} cannot be dropped, ${remedy}`),
        ];
    },
    async create() {},
});
