import { DEPLOYMENTS } from "../../keeper/protocol";
import type { KubernetesApi } from "../../kubernetes/api";
import { parseTaint } from "../../kubernetes/marks";
import { ELASTIC_LABEL, PLACEHOLDER_LABEL, POOL_LABEL } from "../../kubernetes/objects";

const IMAGE = "registry.k8s.io/pause:3.10.1";

/** The keeper scales a pool's placeholders for `load`, and `pulumi up` has its own during a `renewal`. */
export type Purpose = "load" | "renewal";

export function placeholdersPath(pool: string, purpose: Purpose): string {
    return `${DEPLOYMENTS}/${nameOf(pool, purpose)}`;
}

const nameOf = (pool: string, purpose: Purpose): string => `placeholders-${pool}-${purpose}`;

export interface PlaceholderRequest {
    pool: string;
    purpose: Purpose;
    taints: string[];
    /** Without it, the number stays, or starts at 0. */
    replicas?: number;
    annotations?: Record<string, string>;
}

/**
 * Pods that need a node each and nothing of it. The autoscaler grows a pool for them, and cannot shrink it below their
 * number, so it stays the only one to set the size.
 */
export async function applyPlaceholders(api: KubernetesApi, request: PlaceholderRequest): Promise<void> {
    const { pool, purpose, taints, replicas, annotations } = request;
    const name = nameOf(pool, purpose);
    const selector = { matchLabels: { [PLACEHOLDER_LABEL]: name } };
    const metadata = { name, labels: { [POOL_LABEL]: pool }, annotations };
    const template = {
        metadata: {
            labels: selector.matchLabels,
            annotations: { "cluster-autoscaler.kubernetes.io/safe-to-evict": "true" },
        },
        spec: podSpec(pool, taints, selector),
    };
    const spec = { selector, template, strategy: { type: "Recreate" }, revisionHistoryLimit: 0 };
    const path = placeholdersPath(pool, purpose);
    if (await api.find(path)) await api.patch(path, { metadata, spec: { ...spec, replicas } });
    else await api.create(DEPLOYMENTS, { metadata, spec: { ...spec, replicas: replicas ?? 0 } });
}

function podSpec(pool: string, taints: string[], labelSelector: object): object {
    const apart = [{ labelSelector, topologyKey: "kubernetes.io/hostname" }];
    const securityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } };
    return {
        nodeSelector: { [POOL_LABEL]: pool, [ELASTIC_LABEL]: "true" },
        tolerations: taints.map(parseTaint),
        affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: apart } },
        // Neither the scheduler nor a kubelet under pressure pushes it out.
        priorityClassName: "system-cluster-critical",
        automountServiceAccountToken: false,
        terminationGracePeriodSeconds: 1,
        securityContext: { runAsUser: 65532, runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
        containers: [{ name: "pause", image: IMAGE, securityContext }],
    };
}
