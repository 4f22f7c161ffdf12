import { changed } from "../../engine/provider";
import { SETTINGS_KEY } from "../../infrastructure/openstack/scaler/settings";
import { code } from "../markdown";
import type { State } from "../preview";
import { type Resource, shortNameOf } from "../resources";
import type { Rule } from "./rule";

/** The line of the pool itself names these. */
const NAMED_ELSEWHERE = ["min", "max", "size", "image"];

/** A pool's settings for the scaler are one long text, so only what differs in it is named. */
export const scalerSettings: Rule = (changes) =>
    changes
        .filter(({ action, parent }) => action === "replace" && parent?.kind === "OpenstackPool")
        .map((map) => ({ text: describe(map), covers: [map] }));

function describe(map: Resource): string | undefined {
    const [olds, news] = [map.old, map.state].map(settingsIn);
    const start = `changes what new nodes of ${code(shortNameOf(map))} start from`;
    if (!olds || !news) return start;
    const keys = Object.keys({ ...olds, ...news }).filter((key) => !NAMED_ELSEWHERE.includes(key));
    const differing = changed(olds, news, keys);
    return differing.length > 0 ? `${start}: ${differing.map(code).join(", ")}` : undefined;
}

/** Undefined if the preview cannot know them. */
function settingsIn(state?: State): Record<string, unknown> | undefined {
    const text = (state?.inputs?.data as Record<string, unknown> | undefined)?.[SETTINGS_KEY];
    return typeof text === "string" && text.startsWith("{") ? JSON.parse(text) : undefined;
}
