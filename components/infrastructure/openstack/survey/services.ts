import { ignoreStatus } from "../../../kubernetes/api";
import type { Problem } from "../../../schema/problems";
import type { Credentials } from "../api/credentials";
import { logIn } from "../api/log-in";
import type { Session } from "../api/session";
import type { OpenStackSpec } from "../schema";

/** What a cluster would ask of this cloud in vain. `credentials` are those that the user gave it. */
export async function clusterProblems(
    session: Session,
    spec: OpenStackSpec,
    credentials?: Credentials,
): Promise<Problem[]> {
    const problems: Problem[] = [];
    const add = (path: string, message: string): number => problems.push({ path: path.split("."), message });
    const { api, cloudController, storage } = spec;

    if (!session.has("octavia")) {
        if (api.loadBalancer !== "none") add("api.loadBalancer", `this cloud has no Octavia; use "none"`);
        if (cloudController.enabled && cloudController.loadBalancer.enabled) {
            add("cloudController.loadBalancer.enabled", "this cloud has no Octavia; set it to false");
        }
    } else if (api.loadBalancer !== "none") {
        const names = (await session.list("octavia", "/lbaas/providers").catch(ignoreStatus(403)))?.map(
            ({ name }) => name,
        );
        if (!names)
            add("api.loadBalancer", `Octavia refuses this user; ask for the role load-balancer_member, or use "none"`);
        else if (!names.includes(api.loadBalancer))
            add("api.loadBalancer", `this cloud's providers are ${names.join(", ")}`);
    }
    if (storage.enabled && !session.has("cinder")) add("storage.enabled", "this cloud has no Cinder; set it to false");

    if (credentials) {
        // They may name a URL that only the nodes reach, so only a refusal counts.
        const found = await logIn(credentials).catch((error: Error & { status?: number }) => {
            if (error.status) add("credentials", `Keystone refuses them: ${error.message}`);
        });
        if (found && found.token.project.id !== session.token.project.id) {
            add("credentials", `are for the project ${found.token.project.name}, not ${session.token.project.name}`);
        }
    }
    return problems;
}
