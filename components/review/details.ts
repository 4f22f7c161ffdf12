import { formatPath } from "../schema/problems";
import type { Difference } from "./differences";
import { code, codeBlock, linesIn } from "./markdown";
import { groupBy, named, textOf } from "./phrases";
import type { Action, Resource } from "./resources";

const BYTES_PER_DIFF = 4000;

const ORDER: Action[] = ["delete", "replace", "update", "forget", "import", "create", "same"];

/** A block of Markdown for each set of resources of one type that change in the same way. */
export function detailsOf(changes: Resource[]): string[] {
    const described = changes
        .toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action))
        .map((resource) => ({ resource, lines: linesOf(resource) }));
    const groups = groupBy(described, ({ resource, lines }) => [resource.action, resource.type, ...lines].join("\n"));
    return [...groups.values()].map((group) => {
        const [{ resource, lines }] = group;
        const names = named(group.map((it) => it.resource.name));
        const title = `**${resource.action === "same" ? "keep" : resource.action}** ${code(resource.kind ?? resource.type)} ${names}`;
        return lines.length > 0 ? `${title}\n${codeBlock("diff", lines, BYTES_PER_DIFF)}` : title;
    });
}

function linesOf({ differences, old, state }: Resource): string[] {
    const [before, after] = [Boolean(old?.protect), Boolean(state.protect)];
    const protection = old && before !== after ? [{ path: ["protect"], before, after }] : [];
    return [...protection, ...differences].flatMap(diffLines);
}

function diffLines({ path, before, after, isSuspect }: Difference): string[] {
    const key = formatPath(path);
    if (isSuspect) return [`! ${key}: a secret, which may have changed`];
    const isText = [before, after].some((side) => typeof side === "string" && side.includes("\n"));
    if (isText) return [`  ${key}:`, ...changedLines(before, after)];
    const line = (sign: string, side: unknown): string[] =>
        side === undefined ? [] : [`${sign} ${key}: ${textOf(JSON.stringify(side))}`];
    return [...line("-", before), ...line("+", after)];
}

/** The lines of two texts, from the first that differs to the last. */
function changedLines(before: unknown, after: unknown): string[] {
    const split = (side: unknown): string[] => (side === undefined ? [] : linesIn(textOf(side)));
    const [olds, news] = [split(before), split(after)];
    const shortest = Math.min(olds.length, news.length);
    let [start, end] = [0, 0];
    while (start < shortest && olds[start] === news[start]) start++;
    while (start + end < shortest && olds.at(-1 - end) === news.at(-1 - end)) end++;
    const marked = (sign: string, lines: string[]): string[] =>
        lines.slice(start, lines.length - end).map((line) => `${sign}   ${line}`);
    return [...marked("-", olds), ...marked("+", news)];
}
