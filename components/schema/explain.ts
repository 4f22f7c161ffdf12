import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { isPending } from "./pending";
import { type Problem, under } from "./problems";

const TYPE_NAMES: Record<string, string> = {
    string: "text",
    number: "a number",
    int: "a whole number",
    boolean: "true or false",
    array: "a list",
    object: "a map of settings",
    record: "a map",
};

/** Words for zod's generic issues. They never repeat a value, which could be a secret. */
export function explain(issue: z.core.$ZodRawIssue): string | undefined {
    switch (issue.code) {
        case "invalid_type":
            if (issue.input === undefined) return "is required";
            if (isPending(issue.input)) return "must be a plain value, not a Pulumi output";
            return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${issue.input === null ? ", but is empty" : ""}`;
        case "invalid_value":
            return `must be one of ${issue.values.map(String).join(", ")}`;
        case "unrecognized_keys": {
            const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
            return issue.keys.map((key) => unknownKey(key, known)).join("\n");
        }
        default:
            return undefined;
    }
}

export function unknownKey(key: string, known: string[]): string {
    const nearest = known.length > 0 ? closest(key, known) : undefined;
    return nearest && distance(key.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, key.length / 3)
        ? `is not a known key; did you mean "${nearest}"?`
        : `is not a known key; the known ones are ${known.join(", ")}`;
}

export function problemsOf(issues: z.core.$ZodIssue[]): Problem[] {
    return issues.flatMap((issue): Problem[] => {
        const { path } = issue;
        if (issue.code === "invalid_key") return issue.issues.map(({ message }) => ({ path, message }));
        if (issue.code === "invalid_union") {
            // The alternative that was meant is the one whose complaints are about something inside the value.
            const meant = issue.errors.map(problemsOf).find((problems) => problems.some((one) => one.path.length > 0));
            if (meant) return under(path, meant);
        }
        if (issue.code !== "unrecognized_keys") return [{ path, message: issue.message }];
        const messages = issue.message.split("\n");
        return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? issue.message }));
    });
}
