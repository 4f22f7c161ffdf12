import { existsSync, readFileSync, statSync } from "node:fs";
import type * as pulumi from "@pulumi/pulumi";
import { RunError } from "@pulumi/pulumi/errors";
import { type Document, isScalar, parseDocument } from "yaml";
import { isPlainObject } from "../components/schema/parse";
import { InvalidArgumentsError, type Problem } from "../components/schema/problems";
import { type StackArgs, stackSchema } from "./schema";

const MAX_BYTES = 4 * 1024 * 1024;

type SecretLookup = (key: string) => pulumi.Output<string> | undefined;

/** Reads a stack file. `{ $secret: key }` in it stands for that secret of the stack's Pulumi config. */
export function readStackFile(path: string, secret: SecretLookup): StackArgs {
    if (!existsSync(path)) throw new RunError(`There is no ${path}. Copy stacks/local.yaml to make one.`);
    if (statSync(path).size > MAX_BYTES) throw new RunError(`${path} is over the limit of 4 MiB.`);
    return parseStack(path, readFileSync(path, "utf8"), secret);
}

export function parseStack(path: string, text: string, secret: SecretLookup): StackArgs {
    const document = parseDocument(text, { merge: true });
    const [error] = [...document.errors, ...document.warnings];
    if (error) throw new RunError(`${path} is not valid YAML: ${error.message.split(":\n")[0]}`);

    const missing: Problem[] = [];
    const args = withSecrets(document.toJS(), [], secret, missing);
    if (!isPlainObject(args)) throw new RunError(`${path} must be a map of settings, as stacks/local.yaml is.`);
    if (missing.length > 0) throw new InvalidArgumentsError(path, missing);
    readAsMeant(args, document);
    return args as StackArgs;
}

function withSecrets(value: unknown, path: PropertyKey[], secret: SecretLookup, missing: Problem[]): unknown {
    const resolve = (item: unknown, key: PropertyKey): unknown => withSecrets(item, [...path, key], secret, missing);
    if (Array.isArray(value)) return value.map(resolve);
    if (!isPlainObject(value)) return value;
    if (!("$secret" in value))
        return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolve(item, key)]));

    const key = String(value.$secret);
    const found = secret(key);
    if (!found)
        missing.push({ path, message: `needs a secret that is not set; run: pulumi config set --secret ${key}` });
    return found;
}

/**
 * YAML guesses a value's type from its looks. Where the schema wants another type, the value is read again from
 * what was typed: `1.30` as that text, `"3"` as that number, and a key with nothing after it as empty.
 */
function readAsMeant(args: Record<string, unknown>, document: Document): void {
    for (const issue of stackSchema.safeParse(args).error?.issues ?? []) {
        const scalar = document.getIn(issue.path, true);
        if (issue.code !== "invalid_type" || !isScalar(scalar)) continue;
        const meant = reread(scalar.source ?? "", scalar.value === null, issue.expected);
        const holder = issue.path.slice(0, -1).reduce((inner, key) => Reflect.get(inner, key), args as object);
        if (meant !== undefined) Reflect.set(holder, issue.path.at(-1) as PropertyKey, meant);
    }
}

function reread(typed: string, isEmpty: boolean, expected: string): unknown {
    if (isEmpty) return { object: {}, record: {}, array: [] }[expected];
    if (expected === "string") return typed;
    if (expected === "number" && /^-?\d+(?:\.\d+)?$/.test(typed)) return Number(typed);
    if (expected === "boolean") return { true: true, yes: true, false: false, no: false }[typed.toLowerCase()];
    return undefined;
}
