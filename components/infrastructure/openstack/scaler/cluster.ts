import type { KubernetesApi } from "../../../kubernetes/api";
import { mintToken } from "../../../kubernetes/bootstrap-token";
import { ELASTIC_LABEL, type Node, nodePath } from "../../../kubernetes/objects";
import { type PoolSettings, SETTINGS_KEY, SETTINGS_LABEL } from "./settings";

/** What `Cluster` needs: in the whole cluster, and in kube-system. It may make tokens, but read no Secret. */
export const SCALER_RULES = {
    cluster: [{ apiGroups: [""], resources: ["nodes"], verbs: ["list", "delete"] }],
    namespace: [
        { apiGroups: [""], resources: ["configmaps"], verbs: ["list"] },
        { apiGroups: [""], resources: ["secrets"], verbs: ["create"] },
    ],
};

interface ConfigMap {
    data: Record<typeof SETTINGS_KEY, string>;
}

/** All that the scaler asks of Kubernetes. */
export class Cluster {
    constructor(
        private readonly api: KubernetesApi,
        private readonly tokenMinutes: number,
    ) {}

    async pools(): Promise<PoolSettings[]> {
        const query = { labelSelector: SETTINGS_LABEL };
        const maps = await this.api.list<ConfigMap>("/api/v1/namespaces/kube-system/configmaps", query);
        return maps.map(({ data }) => JSON.parse(data[SETTINGS_KEY]) as PoolSettings);
    }

    mintToken(nodeName: string): Promise<string> {
        return mintToken(this.api, this.tokenMinutes, `Joins ${nodeName}`);
    }

    async nodes(): Promise<{ name: string; providerId: string }[]> {
        const nodes = await this.api.list<Node>("/api/v1/nodes", { labelSelector: ELASTIC_LABEL });
        return nodes.map(({ metadata, spec }) => ({ name: metadata.name, providerId: spec.providerID ?? "" }));
    }

    deleteNode(name: string): Promise<void> {
        return this.api.delete(nodePath(name));
    }
}
