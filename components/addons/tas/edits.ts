import * as pulumi from "@pulumi/pulumi";
import { isPending } from "../../schema/pending";

/** Returns a changed copy of a value, which may be missing, or be a Pulumi input at any depth. */
export type Edit = (value: unknown) => unknown;

export function fields(edits: Record<string, Edit>): Edit {
    return whenKnown<Record<string, unknown>>({}, (value) => ({
        ...value,
        ...Object.fromEntries(Object.entries(edits).map(([key, edit]) => [key, edit(value[key])])),
    }));
}

export function each(edit: Edit, ifMissing: unknown[] = []): Edit {
    return whenKnown(ifMissing, (items) => items.map(edit));
}

export function append(item: unknown): Edit {
    return whenKnown<unknown[]>([], (items) => [...items, item]);
}

/** Resolves only the inputs on its way, so that one secret or unknown value does not hide the others from a diff. */
function whenKnown<T>(ifMissing: T, change: (value: T) => unknown): Edit {
    const edit: Edit = (value) => change((value ?? ifMissing) as T);
    return (value) =>
        isPending(value) ? pulumi.all([value]).apply(([known]) => pulumi.output(edit(known))) : edit(value);
}
