import type { z } from "zod";
import { explain, problemsOf } from "./explain";
import { Pending } from "./input";
import { InvalidArgumentsError, type Problem, under } from "./problems";

export type Parsed<Spec> = { spec: Spec; problems: [] } | { spec?: undefined; problems: Problem[] };

/** Turns arguments into a spec with its defaults filled in, or lists all that is wrong with them. */
export function tryParse<S extends z.ZodType>(subject: string, schema: S, args: unknown): Parsed<z.output<S>> {
    const result = schema.safeParse(args, { error: explain });
    if (!result.success) return { problems: problemsOf(result.error.issues) };
    return { spec: checkLater(subject, result.data, []) as z.output<S>, problems: [] };
}

/** As `tryParse`, but throws, also for `otherProblems`. `subject` names the component, as in `Cluster "prod"`. */
export function parse<S extends z.ZodType>(
    subject: string,
    schema: S,
    args: unknown,
    otherProblems: Problem[] = [],
): z.output<S> {
    const { spec, problems } = tryParse(subject, schema, args);
    if (spec === undefined || otherProblems.length > 0) {
        throw new InvalidArgumentsError(subject, [...problems, ...otherProblems]);
    }
    return spec;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
    return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

function checkLater(subject: string, value: unknown, path: PropertyKey[]): unknown {
    if (value instanceof Pending) {
        return value.output.apply((resolved) => {
            const { spec, problems } = tryParse(subject, value.schema, resolved);
            if (problems.length > 0) throw new InvalidArgumentsError(subject, under(path, problems));
            return spec;
        });
    }
    if (Array.isArray(value)) return value.map((item, index) => checkLater(subject, item, [...path, index]));
    if (!isPlainObject(value)) return value;
    return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, checkLater(subject, item, [...path, key])]),
    );
}
