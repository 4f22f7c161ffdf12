import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { input } from "../schema/input";

/** Flags that a user adds to an add-on's own. */
export const extraFlags = z
    .record(z.string().regex(/^[a-z][-a-z0-9]*$/, "must be a flag without its dashes"), input(z.string()))
    .default({});

/** A list repeats its flag. */
export type Flags = Record<string, pulumi.Input<string> | pulumi.Input<string>[] | undefined>;

/** The `args` of a container. */
export function containerArgs(flags: Flags): pulumi.Input<string>[] {
    // The kubelet would expand $(NAME), and turn $$ into $.
    const render = (name: string, value: string): string => `--${name}=${value.replaceAll("$", () => "$$")}`;
    return Object.entries(flags).flatMap(([name, values = []]) =>
        (Array.isArray(values) ? values : [values]).map((value) =>
            typeof value === "string" ? render(name, value) : pulumi.output(value).apply((text) => render(name, text)),
        ),
    );
}

/** The `env` of a container. */
export function containerEnv(
    variables: Record<string, pulumi.Input<string> | undefined>,
): { name: string; value: pulumi.Input<string> }[] {
    return Object.entries(variables).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value }]));
}
