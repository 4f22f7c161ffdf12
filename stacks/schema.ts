import { z } from "zod";
import { releaseListSchema } from "../components/addons/helm/spec";
import { clusterSchema } from "../components/cluster/spec/cluster";
import { INFRASTRUCTURES } from "./infrastructures";

type Kinds = typeof INFRASTRUCTURES;

export const KINDS = Object.keys(INFRASTRUCTURES) as (keyof Kinds)[];

const infrastructureShape = Object.fromEntries(
    KINDS.map((kind) => [kind, INFRASTRUCTURES[kind].schema.optional()]),
) as {
    [K in keyof Kinds]: z.ZodOptional<Kinds[K]["schema"]>;
};

/** A stack file: the arguments of a `Cluster`, with its infrastructure written out. */
export const stackSchema = z.strictObject({
    /** Files whose settings this one is laid over, in order, by paths from its own folder. @default [] */
    extends: z.union([z.string(), z.array(z.string())]).optional(),
    /** The cluster's name. @default the stack's name */
    name: z.string().optional(),
    /** One kind of infrastructure, with its arguments. */
    infrastructure: z
        .strictObject(infrastructureShape)
        .refine((given) => Object.keys(given).length === 1, `must hold exactly one of ${KINDS.join(", ")}`),
    ...clusterSchema.shape,
    /** Helm releases, by name. @default {} */
    releases: releaseListSchema.default({}),
});

export type StackArgs = z.input<typeof stackSchema>;
