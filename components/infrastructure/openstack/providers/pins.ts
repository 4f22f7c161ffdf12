import { defineProvider, UNKNOWN } from "../../../engine/provider";

export interface PinsInputs {
    /** Each setting's value, by the name that the user knows it by. */
    settings: Record<string, string>;
    /** Holds the resource back until the cloud has been surveyed. */
    surveyed?: boolean;
}

/** Refuses changes that would have the plugin replace every machine, or the API's address, under a living cluster. */
export const provider = defineProvider<PinsInputs>({
    untracked: ["surveyed"],
    refusals: (olds, news) =>
        Object.entries(news.settings)
            .filter(([name, value]) => value !== UNKNOWN && (olds.settings[name] ?? value) !== value)
            .map(
                ([name, value]) =>
                    `${name} cannot change from ${olds.settings[name]} to ${value}, since the machines depend on it. Change it back, or make a new stack.`,
            ),
    async create() {},
});
