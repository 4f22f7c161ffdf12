import type * as pulumi from "@pulumi/pulumi";
import { unknownKey } from "../../components/schema/explain";
import type { Problem } from "../../components/schema/problems";
import { alternativesOf, type JsonSchema, SECRET_REFERENCE } from "../json-schema";
import { readAs, type Reading, readUntyped } from "./scalars";
import { isEmpty, type MapSetting, SECRET, type Setting } from "./setting";

export type SecretLookup = (key: string) => pulumi.Output<string> | undefined;

const ANYTHING: JsonSchema = {};
const EMPTY_LIST = "is empty; write [] to have none, or remove the key to have the default";

/** Settings as the values that `schema` asks for. Unknown keys are reported and left out, so the rest can be checked. */
export function toArguments(root: Setting, schema: JsonSchema, secrets: SecretLookup, problems: Problem[]): unknown {
    function convert(setting: Setting, schemas: JsonSchema[], path: PropertyKey[]): unknown {
        const options = schemas.flatMap(alternativesOf);
        if (setting.kind === "list") {
            const items = options.flatMap((option) => (option.items ? [option.items as JsonSchema] : []));
            return setting.items.map((item, index) => convert(item, items, [...path, index]));
        }
        if (setting.kind === "map" && !namesSecret(setting)) return convertMap(setting, options, path);

        const types = options.flatMap((option) => option.type ?? []);
        let reading: Reading;
        if (setting.kind === "map") reading = readSecret(setting, !types.length || options.some(isSecret), secrets);
        else if (isEmpty(setting) && schemas.some(hasItemsByDefault)) reading = { problem: EMPTY_LIST };
        else reading = types.length > 0 ? readAs(types, setting) : readUntyped(setting);
        if ("value" in reading) return reading.value;
        problems.push({ path, message: reading.problem });
        return undefined;
    }

    function convertMap({ entries }: MapSetting, options: JsonSchema[], path: PropertyKey[]): object {
        const maps = options.filter((option) => option.type === "object");
        const converted = [...entries].flatMap(([key, setting]) => {
            const schemas = maps.map((map) => schemaOfKey(map, key)).filter((found) => found !== undefined);
            if (schemas.length > 0 || maps.length === 0) return [[key, convert(setting, schemas, [...path, key])]];
            const known = new Set(maps.flatMap((map) => Object.keys(map.properties ?? {})));
            problems.push({ path: [...path, key], message: unknownKey(key, [...known]) });
            return [];
        });
        return Object.fromEntries(converted);
    }

    return convert(root, [schema], []);
}

function schemaOfKey({ properties = {}, additionalProperties }: JsonSchema, key: string): JsonSchema | undefined {
    if (Object.hasOwn(properties, key)) return properties[key] as JsonSchema;
    if (additionalProperties === false) return undefined;
    return typeof additionalProperties === "object" ? additionalProperties : ANYTHING;
}

function hasItemsByDefault(schema: JsonSchema): boolean {
    return Array.isArray(schema.default) && schema.default.length > 0;
}

/** Also when it is misspelt, or a chart would get the secret's name for its value. */
function namesSecret({ entries }: MapSetting): boolean {
    return [...entries.keys()].some((key) => /^\$ ?secrets?$/i.test(key));
}

function isSecret(schema: JsonSchema): boolean {
    return schema.$ref === SECRET_REFERENCE;
}

function readSecret({ entries }: MapSetting, isAllowed: boolean, secrets: SecretLookup): Reading {
    const key = entries.get(SECRET);
    if (!isAllowed) return { problem: "cannot be a secret; write its value" };
    if (entries.size > 1 || key?.kind !== "scalar" || !/^\w[-\w.]*$/.test(key.typed)) {
        return { problem: `must be { ${SECRET}: key } and no more, with the name of a key in the stack's config` };
    }
    const value = secrets(key.typed);
    return value
        ? { value }
        : { problem: `needs a secret that is not set; run: pulumi config set --secret ${key.typed}` };
}
