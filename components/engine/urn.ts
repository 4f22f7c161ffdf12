import type * as pulumi from "@pulumi/pulumi";

/** As an output, it would make a child wait for all of its parent's children, and so for itself. */
export function urnOf(resource: pulumi.Resource): Promise<string> {
    return new Promise((resolve) => void resource.urn.apply(resolve));
}
