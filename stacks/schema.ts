import { z } from "zod";
import { clusterSchema } from "../components/cluster/spec/cluster";
import { INFRASTRUCTURES } from "./infrastructures";

const kinds = Object.entries(INFRASTRUCTURES).map(([kind, { schema }]) => [kind, schema.optional()]);

/** A stack file: the arguments of a `Cluster`, with its infrastructure written out. */
export const stackSchema = z.strictObject({
    /** The cluster's name. @default the stack's name */
    name: z.string().optional(),
    /** One kind of infrastructure, with its arguments. */
    infrastructure: z
        .strictObject(Object.fromEntries(kinds))
        .refine(
            (given) => Object.keys(given).length === 1,
            `must hold one of ${Object.keys(INFRASTRUCTURES).join(", ")}`,
        ),
    ...clusterSchema.shape,
});

export type StackArgs = z.input<typeof stackSchema>;
