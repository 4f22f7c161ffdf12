import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { RunError } from "@pulumi/pulumi/errors";
import type { Problem } from "../../components/schema/problems";
import { isEmpty, layOver, type Setting } from "./setting";
import { parseSettings } from "./yaml";

const MAX_MEBIBYTES = 2;
const MAX_FILES = 16;

/** Keys that only hold anchors for the rest of their file. */
export const ANCHOR_KEY = /^x-/;

/** The settings of a stack file, laid over those of the files that it `extends`. */
export function loadSettings(stackFile: string, problems: Problem[]): Setting {
    const loaded = new Set<string>();

    /** The file's settings after those that it builds on. A file that is named twice counts where it comes first. */
    function layersOf(file: string, chain: string[]): Setting[] {
        if (chain.includes(file)) throw new RunError(`${file} extends itself: ${[...chain, file].join(" > ")}.`);
        if (loaded.has(file)) return [];
        if (loaded.add(file).size > MAX_FILES) {
            throw new RunError(`${stackFile} is made of more than the limit of ${MAX_FILES} files.`);
        }
        const own = parseSettings(file, readText(file, chain.at(-1)), problems);
        const bases = namesIn(own.entries.get("extends"))
            .map((name) => (isAbsolute(name) ? name : join(dirname(file), name)))
            .flatMap((base) => layersOf(base, [...chain, file]));
        const entries = new Map([...own.entries].filter(([key]) => key !== "extends" && !ANCHOR_KEY.test(key)));
        return [...bases, { ...own, entries }];
    }

    return layersOf(stackFile, []).reduce(layOver);
}

function readText(file: string, extendedBy: string | undefined): string {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) {
        const advice = extendedBy ? `, which ${extendedBy} extends.` : ". Copy stacks/dev.yaml to make one.";
        throw new RunError(`There is no file ${file}${advice}`);
    }
    if (stats.size > MAX_MEBIBYTES * 2 ** 20) throw new RunError(`${file} is over the limit of ${MAX_MEBIBYTES} MiB.`);
    try {
        return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
    } catch (error) {
        throw new RunError(`${file} cannot be read as UTF-8: ${(error as Error).message}`);
    }
}

function namesIn(setting: Setting | undefined): string[] {
    if (!setting || isEmpty(setting)) return [];
    return (setting.kind === "list" ? setting.items : [setting]).map((item) => {
        if (item.kind !== "scalar") throw new RunError(`${item.at}: extends must name a file, or list files.`);
        return item.typed;
    });
}
