import { isDeepStrictEqual } from "node:util";
import type { State, Step } from "./preview";
import { looksSecret, namesSecret, SECRET } from "./secrets";

export type Path = (string | number)[];

/** One input that changes. Both sides are `SECRET` if either is one, and a side that is not set is missing. */
export interface Difference {
    path: Path;
    before?: unknown;
    after?: unknown;
    /** A secret that may be what changed. A preview does not say which of several did. */
    isSuspect?: boolean;
}

/** How our resources reach a node and the API. They do not rotate, and naming them would bury the secret that does. */
const OWN_CREDENTIALS = /^(?:ssh|api|secrets|controlPlane\.identity)(?:\.|$)/;

const ENGINE_KEYS = ["__defaults", "__internal"];

export function differencesOf({ oldState, newState, detailedDiff, diffReasons }: Step): Difference[] {
    const [before, after] = [inputsOf(oldState, newState), inputsOf(newState, oldState)];
    const compared = compare(before, after, []);
    const visible = compared.filter(({ isSuspect }) => !isSuspect);
    const suspects = compared.filter(({ isSuspect }) => isSuspect);

    const reported = detailedDiff ? Object.keys(detailedDiff) : diffReasons;
    if (!reported?.length) {
        const isOwn = ({ path }: Difference): boolean =>
            Boolean(newState?.type.includes("/kubeadm:")) && OWN_CREDENTIALS.test(path.join("."));
        return visible.length > 0 ? visible : suspects.filter((suspect) => !isOwn(suspect));
    }
    // Where the plugin reports a change that nothing visible accounts for, a secret at, in or around it has changed.
    const explained = new Set(visible.flatMap(({ path }) => prefixesOf(path)));
    const unexplained = reported.map(pathOf).filter((path) => !explained.has(path.join(".")));
    const around = new Set(unexplained.map((path) => path.join(".")));
    const inside = new Set(unexplained.flatMap(prefixesOf));
    const isReported = ({ path }: Difference): boolean =>
        inside.has(path.join(".")) || prefixesOf(path).some((prefix) => around.has(prefix));
    return [...visible, ...suspects.filter(isReported)];
}

function inputsOf(state: State | undefined, other: State | undefined): Record<string, unknown> {
    const sensitive = [state, other].flatMap((it) => it?.additionalSecretOutputs ?? []);
    if (state?.type === "kubernetes:core/v1:Secret") sensitive.push("data", "stringData");
    const inputs = Object.entries(state?.inputs ?? {});
    return Object.fromEntries(inputs.map(([key, value]) => [key, sensitive.includes(key) ? SECRET : value]));
}

function compare(before: unknown, after: unknown, path: Path): Difference[] {
    if (before === SECRET && after === SECRET) return [{ path, before, after, isSuspect: true }];
    const sides = [before, after].filter((side) => side !== undefined);
    const isBranch = sides.every((side) => typeof side === "object" && side !== null) && !sides.every(isPlainList);
    if (isBranch && sides.some((side) => Object.keys(side as object).length > 0)) {
        const [olds, news] = [new Map(Object.entries(before ?? {})), new Map(Object.entries(after ?? {}))];
        // In a list, what has become a secret may also have moved.
        const gainsSecret =
            sides.every(Array.isArray) && before !== undefined && countSecrets(after) > countSecrets(before);
        const isConcealed = (key: string): boolean =>
            gainsSecret || (key === "value" && [olds, news].some(namesSecret));
        return [...new Set([...olds.keys(), ...news.keys()])]
            .filter((key) => !ENGINE_KEYS.includes(key))
            .flatMap((key) => {
                const inner = [...path, sides.every(Array.isArray) ? Number(key) : key];
                const found = compare(olds.get(key), news.get(key), inner);
                return isConcealed(key) ? found.map(concealed) : found;
            });
    }
    if (isDeepStrictEqual(before, after)) return [];
    const isSecret = sides.some((side) => countSecrets(side) > 0 || looksSecret(path, side));
    const difference = { path, before: outline(before), after: outline(after) };
    return [isSecret ? concealed(difference) : difference];
}

function countSecrets(value: unknown): number {
    if (typeof value !== "object" || value === null) return Number(value === SECRET);
    return Object.values(value).reduce<number>((sum, inner) => sum + countSecrets(inner), 0);
}

function concealed(difference: Difference): Difference {
    const mask = (side: unknown): unknown => (side === undefined ? undefined : SECRET);
    return { ...difference, before: mask(difference.before), after: mask(difference.after) };
}

/** A list of plain values reads best as a whole. */
function isPlainList(value: unknown): boolean {
    return Array.isArray(value) && value.every((item) => typeof item !== "object" && item !== SECRET);
}

/** A map that takes the place of a plain value is not looked into, so it may not be shown. */
function outline(value: unknown): unknown {
    const isBranch = typeof value === "object" && value !== null && Object.keys(value).length > 0;
    return isBranch && !isPlainList(value) ? "{…}" : value;
}

/** Reads Pulumi's `a.b[0]["c.d"]` only so far that joining it with dots gives what joining a `Path` does. */
function pathOf(text: string): Path {
    return text.split(/[.[\]"]+/).filter(Boolean);
}

function prefixesOf(path: Path): string[] {
    return path.map((_, index) => path.slice(0, index + 1).join("."));
}

/** The differences at or under `prefix`, as seen from there. */
export function within(differences: Difference[], ...prefix: Path): Difference[] {
    return differences
        .filter(({ path }) => prefix.every((key, index) => path[index] === key))
        .map((difference) => ({ ...difference, path: difference.path.slice(prefix.length) }));
}
