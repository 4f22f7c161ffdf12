import type * as pulumi from "@pulumi/pulumi";
import type { AwsSpec } from "./schema";

export type Tags = Record<string, pulumi.Input<string>>;

/** What a set of AWS resources is made with. */
export interface Scope {
    spec: AwsSpec;
    /** Starts the names that Pulumi knows them by. */
    name: string;
    opts: { parent: pulumi.Resource; provider: pulumi.ProviderResource; dependsOn?: pulumi.Resource[] };
}

/** The user's tags, and the name that the console shows. */
export function tagsOf({ spec }: Scope, name: pulumi.Input<string>): Tags {
    return { ...spec.tags, Name: name };
}

/** The scope's options, for a resource that must also wait for `others`. */
export function after({ opts }: Scope, ...others: pulumi.Resource[]): Scope["opts"] {
    return { ...opts, dependsOn: [...(opts.dependsOn ?? []), ...others] };
}
