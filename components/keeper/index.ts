import { setTimeout as sleep } from "node:timers/promises";
import { inClusterApi } from "../kubernetes/in-cluster";
import { ELASTIC_LABEL, type Node, nodePath } from "../kubernetes/objects";
import { REPLACE_ANNOTATION } from "./names";

export { KEEPER_RULES } from "./rbac";

export interface Cloud {
    /** Ends a machine, and has another made in its pool, whose size stays. It may be called twice for one machine. */
    replace(providerId: string): Promise<void>;
}

/** Looks after the elastic pools of the cluster that it runs in. It never ends, and logs what fails. */
export async function runKeeper(cloud: Cloud): Promise<never> {
    const api = inClusterApi();
    const round = async (): Promise<void> => {
        for (const { metadata, spec } of await api.list<Node>("/api/v1/nodes", { labelSelector: ELASTIC_LABEL })) {
            if (!metadata.annotations?.[REPLACE_ANNOTATION] || !spec.providerID) continue;
            await cloud.replace(spec.providerID);
            await api.delete(nodePath(metadata.name));
        }
    };
    for (;;) {
        await round().catch((error: Error) => console.error(error.message));
        await sleep(10_000);
    }
}
