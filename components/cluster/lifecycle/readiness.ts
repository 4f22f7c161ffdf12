import { defineProvider } from "../../engine/provider";
import { type ApiAccess, KubernetesApi } from "../../kubernetes/api";
import { waitUntilReady } from "./ready";

export interface ReadinessInputs {
    api: ApiAccess;
    /** Each node's name, by its machine's host name. */
    nodes: Record<string, { name: string; machineId: string }>;
}

/** Waits for a group's new nodes. It is apart from joining, since nodes become Ready only after the add-ons run. */
export const provider = defineProvider<ReadinessInputs>({
    create: (inputs) => waitForNew({}, inputs),
    update: (olds, news) => waitForNew(olds.nodes, news),
});

async function waitForNew(known: ReadinessInputs["nodes"], { api, nodes }: ReadinessInputs): Promise<void> {
    const client = new KubernetesApi(api);
    // One after another costs no time, as they all get ready meanwhile, and spares the API.
    for (const [hostname, { name, machineId }] of Object.entries(nodes)) {
        if (known[hostname]?.machineId !== machineId) await waitUntilReady(client, name, "pods");
    }
}
