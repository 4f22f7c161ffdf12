import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { tryParse } from "../schema/parse";
import { InvalidArgumentsError, type Problem } from "../schema/problems";

/**
 * The base of an `Infrastructure`. It keeps the problems of its arguments for the cluster to report with its own, and
 * subclasses create nothing until they are asked for a site or a machine, so that a refused cluster costs nothing.
 */
export abstract class InfrastructureComponent<Schema extends z.ZodType> extends pulumi.ComponentResource {
    readonly problems: Problem[];
    readonly #subject: string;
    readonly #spec: z.output<Schema> | undefined;

    protected constructor(
        kind: string,
        protected readonly name: string,
        schema: Schema,
        args: z.input<Schema>,
        opts?: pulumi.ComponentResourceOptions,
    ) {
        super(`kubeadm:infrastructure:${kind}`, name, {}, opts);
        this.#subject = `${kind} "${name}"`;
        ({ spec: this.#spec, problems: this.problems } = tryParse(this.#subject, schema, args));
    }

    protected get spec(): z.output<Schema> {
        if (this.#spec === undefined) throw new InvalidArgumentsError(this.#subject, this.problems);
        return this.#spec;
    }
}
