import { UNKNOWN } from "../engine/provider";
import { formatPath } from "../schema/problems";
import type { Difference } from "./differences";
import { code } from "./markdown";
import { SECRET } from "./secrets";

const MAX_NAMES = 8;
const MAX_DIFFERENCES = 4;

const and = new Intl.ListFormat("en-GB");
const or = new Intl.ListFormat("en-GB", { type: "disjunction" });
export const byName = new Intl.Collator("en", { numeric: true }).compare;

export function counted(count: number, noun: string): string {
    return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function capped(items: string[], most: number): string[] {
    return items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
}

export function listed(items: string[]): string {
    return and.format(capped(items, MAX_NAMES));
}

/** Names in order, with each run of three or more as `a-1` to `a-9`. */
export function named(names: string[]): string {
    const runs: string[][] = [];
    let next: string | undefined;
    for (const name of names.toSorted(byName)) {
        if (name === next) runs.at(-1)?.push(name);
        else runs.push([name]);
        next = name.replace(/(?<=-)\d+$/, (number) => String(Number(number) + 1));
    }
    const items = runs.flatMap((run) =>
        run.length < 3 ? run.map(code) : `${code(run[0] as string)} to ${code(run.at(-1) as string)}`,
    );
    return listed(items) + (items.length > MAX_NAMES ? ` (${names.length} in all)` : "");
}

/** A value as plain text. */
export function textOf(value: unknown): string {
    const text = typeof value === "string" && value !== "" ? value : JSON.stringify(value);
    return text.replaceAll(UNKNOWN, "[not yet known]");
}

/** A value in a sentence. Only a number or a version is safe without code marks. */
export function quoted(value: unknown): string {
    const text = textOf(value ?? null);
    return /^(?:\d{1,12}(?:\.\d{1,12}){0,2}|true|false)$/.test(text) ? text : code(text);
}

/** Such as "`replicaCount` 2 to 3". */
export function summary(differences: Difference[]): string {
    const suspects = differences
        .filter(({ isSuspect }) => isSuspect)
        .map(({ path }) => code(formatPath(path) || "all"));
    const changes = differences.filter(({ isSuspect }) => !isSuspect).map(changeOf);
    if (suspects.length > 0) changes.push(`a new secret in ${or.format(capped(suspects, MAX_DIFFERENCES))}`);
    return capped(changes, MAX_DIFFERENCES).join(", ");
}

function changeOf({ path, before, after }: Difference): string {
    const key = path.length > 0 ? `${code(formatPath(path))} ` : "";
    const isLong = [before, after].some((side) => side !== undefined && !/^.{0,60}$/.test(textOf(side)));
    if (after === undefined) return `${key}removed`;
    if (after === SECRET && before !== undefined) return `${key}changed (a secret)`;
    if (isLong) return key + (before === undefined ? "added" : "changed");
    if (before === undefined) return `${key}set to ${quoted(after)}`;
    const show = textOf(before) === textOf(after) ? (side: unknown) => code(JSON.stringify(side)) : quoted;
    return `${key}${show(before)} to ${show(after)}`;
}

/** `: ` and the summary, if there is anything to say. */
export function explained(differences: Difference[]): string {
    return differences.length > 0 ? `: ${summary(differences)}` : "";
}

/** As `Map.groupBy`, which Node.js 20 lacks. */
export function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
    const groups = new Map<K, [T, ...T[]]>();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
    return groups;
}
