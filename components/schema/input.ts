import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { explain } from "./explain";
import { isPending } from "./pending";

/** An input that has no value yet, with the schema that its value must meet. */
export class Pending {
    constructor(
        readonly output: pulumi.OutputInstance<unknown>,
        readonly schema: z.ZodType,
    ) {}
}

/** The schema inside each `input(...)`, for whoever describes the plain values. */
export const plainSchemas = new WeakMap<z.core.$ZodType, z.ZodType>();

/** Accepts what `schema` accepts, or a Pulumi input of it, which `parse` checks once it resolves. */
export function input<S extends z.ZodType>(schema: S): z.ZodType<pulumi.Input<z.output<S>>, pulumi.Input<z.input<S>>> {
    const wrapper = z.custom<pulumi.Input<z.input<S>>>().transform((value, context) => {
        if (isPending(value)) {
            return new Pending(pulumi.output<unknown>(value), schema);
        }
        const result = schema.safeParse(value, { error: explain });
        for (const issue of result.error?.issues ?? []) context.addIssue({ ...issue });
        return result.data;
    });
    plainSchemas.set(wrapper, schema);
    return wrapper as z.ZodType<pulumi.Input<z.output<S>>, pulumi.Input<z.input<S>>>;
}
