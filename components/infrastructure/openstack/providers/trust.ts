import { defineProvider } from "../../../engine/provider";
import type { Credentials } from "../api/credentials";

export type Trust = Pick<Credentials, "caCert" | "insecure">;

export interface TrustInputs {
    /** That of whoever runs Pulumi. */
    operators: Trust;
}

export interface TrustOutputs {
    founders: Trust;
}

/** Keeps how the cluster's founder verified the cloud, so that a teammate's own settings never reach the cluster. */
export const provider = defineProvider<TrustInputs, TrustOutputs>({
    untracked: ["operators"],
    create: async ({ operators }) => ({ founders: operators }),
});
