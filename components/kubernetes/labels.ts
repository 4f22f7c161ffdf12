import { z } from "zod";
import { DNS_NAME } from "../schema/names";
import { TAINT_FORM } from "./marks";

const WORD = /^[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?$/;
const WORD_RULE = "up to 63 letters, digits, hyphens, underscores and dots, with a letter or digit at each end";
const EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

function isKey(key: string): boolean {
    const [name = "", prefix, ...more] = key.split("/").reverse();
    return WORD.test(name) && (prefix === undefined || DNS_NAME.test(prefix)) && more.length === 0;
}

function isValue(value: string): boolean {
    return value === "" || WORD.test(value);
}

export const labelKey = z
    .string()
    .refine(isKey, `is not a label key: use ${WORD_RULE}, after an optional "example.org/"`);

export const labelValue = z.string().refine(isValue, `is not a label value: use ${WORD_RULE}`);

/** As `kubectl taint` takes it. */
export const taint = z.string().superRefine((text, context) => {
    const { key, value = "", effect = "" } = TAINT_FORM.exec(text)?.groups ?? {};
    if (key === undefined) context.addIssue("must be key=value:Effect or key:Effect, as in gpu=true:NoSchedule");
    else if (!EFFECTS.includes(effect)) context.addIssue(`must end in one of :${EFFECTS.join(", :")}`);
    else if (!isKey(key) || !isValue(value)) context.addIssue(`must have a key and a value of ${WORD_RULE}`);
});
