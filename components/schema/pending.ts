import { Output } from "@pulumi/pulumi";

/** Whether it is a Pulumi input whose value comes later. */
export function isPending(value: unknown): value is Output<unknown> | Promise<unknown> {
    return Output.isInstance(value) || value instanceof Promise;
}
