import type { ScalarSetting } from "./setting";

export type Reading = { value: unknown } | { problem: string };

const TRUE = /^(?:true|yes|on)$/i;
const FALSE = /^(?:false|no|off)$/i;

/**
 * YAML guesses a value's type from its looks. Where the schema knows the type, what was typed is read as that:
 * `1.30` as this text, `"3"` as this number. What fits no type is left for the schema to refuse.
 */
export function readAs(types: string[], { value, typed }: ScalarSetting): Reading {
    if (value === null && types.includes("boolean")) return { problem: "is empty; write true or false" };
    if (value === null) return { value: types.includes("object") ? {} : types.includes("array") ? [] : null };
    const takesNumber = types.includes("number") || types.includes("integer");
    const fits = typeof value === "number" ? takesNumber : types.includes(typeof value);
    if (fits) return { value };
    if (types.includes("string")) return { value: typed };
    if (takesNumber && /^-?\d+(?:\.\d+)?$/.test(typed.trim())) return { value: Number(typed) };
    if (types.includes("boolean") && (TRUE.test(typed) || FALSE.test(typed))) return { value: TRUE.test(typed) };
    return { value };
}

/** Where no schema says what is meant, as in a chart's values, a guess that would change what was typed is refused. */
export function readUntyped({ value, typed, isGuessed }: ScalarSetting): Reading {
    if (!isGuessed) return { value };
    if (typeof value === "number" && JSON.stringify(value) !== typed) {
        return { problem: "would lose its spelling as a number; quote it if it is text, or write the plain number" };
    }
    if (typeof value === "string" && (TRUE.test(typed) || FALSE.test(typed))) {
        return { problem: `is text to YAML 1.2 but not to Kubernetes or Helm; write ${TRUE.test(typed)}, or quote it` };
    }
    return { value };
}
