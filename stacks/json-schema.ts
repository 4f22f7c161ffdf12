import { z } from "zod";
import { plainSchemas } from "../components/schema/input";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export const SECRET_REFERENCE = "#/definitions/secret";

/** What may be typed for `schema`. Where a program may pass text as a Pulumi input, a stack file may name a secret. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
    const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
        target: "draft-7",
        io: "input",
        unrepresentable: "any",
        override({ zodSchema, jsonSchema }) {
            // zod leaves out the default of whatever holds an input.
            if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
            const plain = plainSchemas.get(zodSchema);
            if (!plain) return;
            const own = jsonSchemaOf(plain);
            const takesText = alternativesOf(own).some(({ type = "string" }) => type === "string");
            jsonSchema.anyOf = takesText ? [own, { $ref: SECRET_REFERENCE }] : [own];
        },
    });
    return converted;
}

/** The schema itself, or each branch of its unions. */
export function alternativesOf(schema: JsonSchema): JsonSchema[] {
    return (schema.anyOf ?? schema.oneOf)?.flatMap(alternativesOf) ?? [schema];
}
