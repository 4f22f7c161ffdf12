import type * as pulumi from "@pulumi/pulumi";

/** Names of one kind that a cluster can hold only once. Its provider stands for the cluster. */
export class Claims {
    readonly #taken = new WeakMap<pulumi.ProviderResource, Set<string>>();

    /** Whether the name was still free. */
    take(provider: pulumi.ProviderResource, name: string): boolean {
        const names = this.#taken.get(provider) ?? new Set();
        if (names.has(name)) return false;
        this.#taken.set(provider, names.add(name));
        return true;
    }
}
