import { defineProvider } from "../../../engine/provider";
import { ApiError, ignoreStatus } from "../../../kubernetes/api";
import type { Credentials } from "../api/credentials";
import { logIn } from "../api/log-in";
import { findOperator, type Selection } from "../api/operator";

/** What a cluster's controllers never need, even where the operator has it. */
const PRIVILEGED_ROLES = ["admin", "manager"];

export interface CredentialInputs {
    name: string;
    selection: Selection;
    keystone: Pick<Credentials, "authUrl" | "caCert" | "insecure">;
}

export interface CredentialOutputs {
    credentialId: string;
    secret: string;
    owner: { id: string; name: string };
}

const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
    error instanceof ApiError && statuses.includes(error.status);
const collectionOf = (user: { id: string }): string => `/users/${user.id}/application_credentials`;

/**
 * An application credential. The plugin's own looks for it among those of whoever runs Pulumi, so a teammate's refresh
 * would drop it. This one counts as there for as long as it can log in.
 */
export const provider = defineProvider<CredentialInputs, CredentialOutputs>({
    replaceOn: ["name"],
    async create({ name, selection }) {
        const session = await logIn(findOperator(selection));
        const owner = { id: session.token.user.id, name: session.token.user.name };
        const path = collectionOf(owner);
        const roles = session.token.roles
            .filter((role) => !PRIVILEGED_ROLES.includes(role.name))
            .map(({ id }) => ({ id }));
        try {
            if (roles.length === 0) throw new ApiError(403, "The user has no role but admin.");
            // One that a killed run left behind has lost its secret.
            for (const left of await session.list("keystone", path)) {
                if (left.name === name) await session.call("DELETE", "keystone", `${path}/${left.id}`);
            }
            const wanted = { name, description: "A Kubernetes cluster's controllers", roles };
            const { application_credential: made } = await session.call<{
                application_credential: { id: string; secret: string };
            }>("POST", "keystone", path, { application_credential: wanted });
            return { credentialId: made.id, secret: made.secret, owner };
        } catch (error) {
            if (!hasStatus(error, 401, 403, 404)) throw error;
            throw new Error(
                `Keystone does not let ${owner.name} make an application credential for the cluster, as when one is used to log in. Log in with a password, or pass the infrastructure's \`credentials\`: authUrl, applicationCredentialId and applicationCredentialSecret. ${(error as Error).message}`,
            );
        }
    },
    async read({ keystone, credentialId, secret }) {
        try {
            await logIn({
                ...keystone,
                applicationCredentialId: credentialId,
                applicationCredentialSecret: secret,
            });
            return {};
        } catch (error) {
            // A Keystone that cannot be reached says nothing about it.
            return hasStatus(error, 401, 404) ? "gone" : {};
        }
    },
    async delete({ name, selection, credentialId, owner }) {
        const session = await logIn(findOperator(selection));
        try {
            await session.call("DELETE", "keystone", `${collectionOf(owner)}/${credentialId}`).catch(ignoreStatus(404));
        } catch (error) {
            if (!hasStatus(error, 403)) throw error;
            console.warn(
                `Ask ${owner.name} to log in by password and run: openstack application credential delete ${name}`,
            );
        }
    },
});
