import { RunError } from "@pulumi/pulumi/errors";
import {
    type ErrorCode,
    isAlias,
    isMap,
    isScalar,
    isSeq,
    LineCounter,
    type ParsedNode,
    parseDocument,
    type Scalar,
    type YAMLMap,
} from "yaml";
import type { Problem } from "../../components/schema/problems";
import { isEmpty, type MapSetting, type Setting } from "./setting";

const MAX_VALUES = 100_000;
const MAX_DEPTH = 64;
const MERGE_KEY = "<<";
const NO_BREAK_SPACE = "\u00A0";
const PASTED = "has a no-break space, as text from a web page often does; type a plain space in its place.";
const UNQUOTED = "something unexpected starts here; quote text that starts with ! | > & or another sign";
/** In place of the parser's words, most of which would repeat a value. */
const CAUSES: Partial<Record<ErrorCode, string>> = {
    MULTIPLE_DOCS: "a second --- starts another document",
    TAG_RESOLVE_FAILED: UNQUOTED,
    UNEXPECTED_TOKEN: UNQUOTED,
};

/** The settings in one file's text. A repeated key goes to `problems`; what leaves nothing to check is thrown. */
export function parseSettings(file: string, typed: string, problems: Problem[]): MapSetting {
    const text = typed.replace(/\r\n?/g, "\n");
    const lineCounter = new LineCounter();
    const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
    // The parser's own errors quote the line, which may hold a password, and its check of keys takes quadratic time.
    const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false, stringKeys: true });
    const [error] = [...document.errors, ...document.warnings];
    if (error) {
        const line = text.split("\n")[lineCounter.linePos(error.pos[0]).line - 1] ?? "";
        const cause = CAUSES[error.code] ?? error.message;
        throw new RunError(
            `${at(error.pos[0])} ${line.includes(NO_BREAK_SPACE) ? PASTED : `is not valid YAML: ${cause}`}`,
        );
    }

    const anchors = new Map<string, { setting: Setting; size: number }>();
    let values = 0;

    function read(node: ParsedNode | null, path: PropertyKey[], place: string): Setting {
        const before = values;
        const anchored = isAlias(node) ? anchors.get(node.source) : undefined;
        values += anchored?.size ?? 1;
        if (values > MAX_VALUES) throw new RunError(`${file} is over the limit of ${MAX_VALUES} values.`);
        if (path.length > MAX_DEPTH) throw new RunError(`${place} is nested over the limit of ${MAX_DEPTH} levels.`);
        if (anchored) return anchored.setting;
        if (isAlias(node)) {
            throw new RunError(`${place} refers to no anchor above it in this file. Quote text that starts with *.`);
        }
        const setting = readContent(node, path, place);
        if (node?.anchor && isEmpty(setting))
            throw new RunError(`${place} is an anchor of nothing. Quote text that starts with &.`);
        if (node?.anchor) anchors.set(node.anchor, { setting, size: values - before });
        return setting;
    }

    function readContent(node: ParsedNode | null, path: PropertyKey[], place: string): Setting {
        if (isMap(node)) return { kind: "map", at: place, entries: readEntries(node, path) };
        if (isSeq(node)) {
            const items = node.items.map((item, index) => read(item, [...path, index], at(item.range[0])));
            return { kind: "list", at: place, items };
        }
        const { value = null, source = "", type, tag } = (node as Scalar | null) ?? {};
        refusePasted(node, place);
        return { kind: "scalar", at: place, value, typed: source, isGuessed: type === "PLAIN" && !tag };
    }

    function readEntries(map: YAMLMap.Parsed, path: PropertyKey[]): Map<string, Setting> {
        const own = new Map<string, Setting>();
        for (const pair of map.items) {
            const key = String(pair.key);
            refusePasted(pair.key, at(pair.key.range[0]));
            if (pair.value === null && key.includes(":") && isScalar(pair.key) && pair.key.type === "PLAIN") {
                throw new RunError(`${at(pair.key.range[0])} needs a space after the colon, as in { key: value }.`);
            }
            const first = own.get(key);
            if (first) problems.push({ path: [...path, key], message: `is set twice, first at ${first.at}` });
            own.set(key, read(pair.value, [...path, key], at(pair.key.range[0])));
        }
        const merge = own.get(MERGE_KEY);
        own.delete(MERGE_KEY);
        const merged = (merge?.kind === "list" ? merge.items.toReversed() : merge ? [merge] : []).flatMap((source) => {
            if (source.kind !== "map") throw new RunError(`${merge?.at}: ${MERGE_KEY} must be given a map, as *name.`);
            return [...source.entries];
        });
        return new Map([...merged, ...own]);
    }

    const root = read(document.contents, [], file);
    if (root.kind !== "map") throw new RunError(`${file} must be a map of settings, as stacks/local.yaml is.`);
    return root;
}

/** It looks like a space, but to YAML it is part of a word. Within quotes it is taken as meant. */
function refusePasted(node: ParsedNode | null, place: string): void {
    if (isScalar(node) && node.type === "PLAIN" && node.source.includes(NO_BREAK_SPACE)) {
        throw new RunError(`${place} ${PASTED}`);
    }
}
