import { randomBytes } from "node:crypto";
import type { KubernetesApi } from "./api";

const SECRETS = "/api/v1/namespaces/kube-system/secrets";

/** Makes a token with which a node can join until it expires. */
export async function mintToken(api: KubernetesApi, minutes: number, description: string): Promise<string> {
    const id = randomBytes(3).toString("hex");
    const secret = BigInt(`0x${randomBytes(16).toString("hex")}`)
        .toString(36)
        .slice(-16);
    await api.create(SECRETS, {
        metadata: { name: `bootstrap-token-${id}` },
        type: "bootstrap.kubernetes.io/token",
        stringData: {
            description,
            "token-id": id,
            "token-secret": secret,
            expiration: new Date(Date.now() + minutes * 60_000).toISOString(),
            "usage-bootstrap-authentication": "true",
            "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
        },
    });
    return `${id}.${secret}`;
}

export function revokeToken(api: KubernetesApi, token: string): Promise<void> {
    return api.delete(`${SECRETS}/bootstrap-token-${token.split(".")[0]}`);
}
