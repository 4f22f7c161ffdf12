import { changed, defineProvider } from "../../engine/provider";

export interface GuardInputs {
    kubernetesVersion: string;
    controlPlanes: string[];
    podCidr: string;
    serviceCidr: string;
    dnsDomain: string;
    cni: string;
}

/**
 * Stands for the cluster as a whole. Every machine waits for it, so a change that it refuses is never begun. Its ID
 * is the cluster's, and its deletion is what tells a destroy from a scale-in.
 */
export const provider = defineProvider<GuardInputs>({
    refusals(olds, news) {
        const change = (key: keyof GuardInputs): string =>
            `from ${olds[key] ?? "the default"} to ${news[key] ?? "the default"}`;
        return [
            ...changed(olds, news, ["podCidr", "serviceCidr", "dnsDomain", "cni"]).map(
                (key) =>
                    `network.${key} cannot change ${change(key)}, since running pods depend on it. Change it back, or make a new cluster.`,
            ),
            ...(changed(olds, news, ["kubernetesVersion", "controlPlanes"]).length === 2
                ? [
                      "kubernetesVersion and the set of control planes cannot change in one run. Change one, then the other.",
                  ]
                : []),
        ];
    },
    async create() {},
});
