import { RunError } from "@pulumi/pulumi/errors";

/** A part of a stack file as it was typed, before it is given a type. */
export type Setting = MapSetting | ListSetting | ScalarSetting;

interface Located {
    /** `file:line`. */
    at: string;
}

export interface MapSetting extends Located {
    kind: "map";
    entries: Map<string, Setting>;
}

export interface ListSetting extends Located {
    kind: "list";
    items: Setting[];
}

export interface ScalarSetting extends Located {
    kind: "scalar";
    /** What YAML 1.2 makes of it. */
    value: unknown;
    typed: string;
    /** Whether YAML had to guess its type, for want of quotes or a tag. */
    isGuessed: boolean;
}

export const SECRET = "$secret";

export function isEmpty(setting: Setting): boolean {
    return setting.kind === "scalar" && setting.value === null;
}

/** Maps are merged key by key. Anything else, a secret included, replaces what it is laid over. */
export function layOver(base: Setting | undefined, own: Setting): Setting {
    if (base?.kind !== "map" || base.entries.has(SECRET)) return own;
    if (own.kind === "scalar" && isEmpty(own)) {
        if (own.typed === "") return base;
        throw new RunError(`${own.at}: ${own.typed} cannot take away the map set at ${base.at}. Remove it there.`);
    }
    if (own.kind !== "map" || own.entries.has(SECRET)) return own;
    const entries = new Map(base.entries);
    for (const [key, setting] of own.entries) entries.set(key, layOver(entries.get(key), setting));
    return { ...own, entries };
}

/** Where the setting at `path` was typed, or else the nearest one around it. */
export function locate(setting: Setting, [key, ...rest]: readonly PropertyKey[]): string {
    if (key === undefined || setting.kind === "scalar") return setting.at;
    const inner = setting.kind === "map" ? setting.entries.get(String(key)) : setting.items[Number(key)];
    return inner ? locate(inner, rest) : setting.at;
}
