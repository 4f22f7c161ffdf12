import { join } from "node:path";
import ts from "typescript";
import { alternativesOf, type JsonSchema, jsonSchemaOf } from "../stacks/json-schema";
import { ANCHOR_KEY } from "../stacks/reader/files";
import { SECRET } from "../stacks/reader/setting";
import { stackSchema } from "../stacks/schema";
import { documentationOf } from "./documentation";

const ROOT = join(__dirname, "..");
const SOURCE = join(ROOT, "stacks", "schema.ts");

const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
const program = ts.createProgram([SOURCE], ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT).options);
const checker = program.getTypeChecker();

/** Walks a schema and its TypeScript types together, since only the types know the doc comments. */
function describe(schema: JsonSchema, given: ts.Type[]): void {
    const types = given.flatMap((type) => (type.isUnion() ? type.types : [type]));
    const inner = (kind: ts.IndexKind): ts.Type[] => types.flatMap((t) => checker.getIndexTypeOfType(t, kind) ?? []);
    for (const option of alternativesOf(schema)) {
        const { properties = {}, additionalProperties, items, required = [] } = option;
        for (const [key, property] of Object.entries(properties as Record<string, JsonSchema>)) {
            const symbols = types.flatMap((type) => type.getProperty(key) ?? []);
            property.description = descriptionOf(symbols[0], required.includes(key));
            describe(property, symbols.map(checker.getTypeOfSymbol));
        }
        if (typeof additionalProperties === "object") describe(additionalProperties, inner(ts.IndexKind.String));
        if (typeof items === "object" && !Array.isArray(items)) describe(items, inner(ts.IndexKind.Number));
        // An editor sees one file, and what is required may be in another that this one extends.
        delete option.required;
    }
}

function descriptionOf(symbol: ts.Symbol | undefined, isRequired: boolean): string | undefined {
    const { meaning, fallback } = symbol ? documentationOf(symbol, checker) : {};
    const parts = [meaning, fallback && `Default: ${fallback}`, isRequired && "Required."];
    return parts.filter(Boolean).join(" ") || undefined;
}

function editorSchema(): JsonSchema {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(SOURCE)!)!);
    const schema = jsonSchemaOf(stackSchema);
    describe(schema, [checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === "StackArgs")!)]);
    return {
        $schema: "http://json-schema.org/draft-07/schema#",
        $comment: "Written by `npm run schema`.",
        title: "A stack of pulumi-kubeadm",
        ...schema,
        patternProperties: { [ANCHOR_KEY.source]: { description: "Holds anchors, and is otherwise ignored." } },
        definitions: {
            secret: {
                type: "object",
                properties: { [SECRET]: { type: "string", description: "A key set by `pulumi config set --secret`." } },
                required: [SECRET],
                additionalProperties: false,
            },
        },
    };
}

const isNoise = (value: unknown): boolean => typeof value === "number" && Math.abs(value) === Number.MAX_SAFE_INTEGER;

/** The JSON Schema with which editors complete and check a stack file. */
export function stackSchemaText(): string {
    return `${JSON.stringify(editorSchema(), (_key, value) => (isNoise(value) ? undefined : value), 2)}\n`;
}
