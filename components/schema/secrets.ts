import * as pulumi from "@pulumi/pulumi";
import { isPlainObject } from "./parse";

/** The text of every secret inside `value`, so that it can be kept out of quoted logs. */
export function secretsIn(value: unknown): pulumi.Input<string[] | undefined> {
    const outputs = leavesOf(value).filter(pulumi.Output.isInstance);
    if (outputs.length === 0) return undefined;
    const secrets = outputs.map(async (output) => ((await pulumi.isSecret(output)) ? output : []));
    return pulumi.output(secrets).apply((found) => {
        const texts = leavesOf(found).filter((leaf) => typeof leaf === "string");
        return texts.length > 0 ? texts : undefined;
    });
}

function leavesOf(value: unknown): unknown[] {
    const isBranch = !pulumi.Output.isInstance(value) && (Array.isArray(value) || isPlainObject(value));
    return isBranch ? Object.values(value).flatMap(leavesOf) : [value];
}
