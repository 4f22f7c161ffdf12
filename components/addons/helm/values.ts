import { readFileSync } from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import { isPlainObject } from "../../schema/parse";
import { isPending } from "../../schema/pending";
import type { Values } from "./spec";

/**
 * Merges as Helm does: maps key by key, and anything else by taking the later one. It resolves no more inputs than
 * it must, so that one secret or unknown value does not hide the others from a diff.
 */
export function mergeValues(...layers: (pulumi.Input<Values> | undefined)[]): pulumi.Input<Values> {
    return layers.reduce<unknown>(merge, {}) as pulumi.Input<Values>;
}

function merge(under: unknown, over: unknown): unknown {
    if (over === undefined) return under;
    if (isMap(under) && isMap(over)) {
        const [lower, upper] = [new Map(Object.entries(under)), new Map(Object.entries(over))];
        const keys = new Set([...lower.keys(), ...upper.keys()]);
        return Object.fromEntries([...keys].map((key) => [key, merge(lower.get(key), upper.get(key))]));
    }
    if (![under, over].every((side) => isMap(side) || isPending(side))) return over;
    return pulumi.all([under, over]).apply(([lower, upper]) => merge(lower, upper));
}

/**
 * In a map with `kind: Secret`, from a file or not, the plugin keeps only `data` and `stringData` secret. Values that
 * may have such a map become one output, which is secret as a whole if any part of it is.
 */
export function keepSecrets(values: pulumi.Input<Values>, files: string[]): pulumi.Input<Values> {
    const atRisk = mayHoldSecretKind(values) || files.some((file) => /\bSecret\b/.test(readFileSync(file, "utf8")));
    return atRisk ? pulumi.output(values) : values;
}

/** A list or an output that holds a secret is already secret as a whole. */
function mayHoldSecretKind(value: unknown): boolean {
    if (!isMap(value)) return value instanceof Promise;
    return value.kind === "Secret" || isPending(value.kind) || Object.values(value).some(mayHoldSecretKind);
}

function isMap(value: unknown): value is Values {
    return !isPending(value) && isPlainObject(value);
}
