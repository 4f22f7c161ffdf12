import { ApiError } from "../../../components/kubernetes/api";
import { ELASTIC_LABEL, POOL_LABEL } from "../../../components/kubernetes/objects";

/** A Node of the pool `batch`, whose Ready condition has had this status since `at`. */
export function nodeOf(name: string, status = "True", at = 0, labels: object = {}) {
    const lastTransitionTime = new Date(at).toISOString();
    return {
        metadata: { name, uid: name, labels: { [POOL_LABEL]: "batch", [ELASTIC_LABEL]: "true", ...labels } },
        spec: { providerID: `cloud:///${name}` },
        status: {
            conditions: [{ type: "Ready", status, lastTransitionTime }],
            allocatable: { cpu: "2" },
            nodeInfo: { kubeletVersion: "v1.35.1" },
        },
    } as any; // eslint-disable-line @typescript-eslint/no-explicit-any
}

function merge(target, patch) {
    for (const [key, value] of Object.entries(patch)) {
        if (value === null) delete target[key];
        else if (typeof value === "object" && !Array.isArray(value)) merge((target[key] ??= {}), value);
        else if (value !== undefined) target[key] = value;
    }
    return target;
}

/** Objects by their paths, behind the one method through which a `KubernetesApi` calls. It ignores selectors. */
export class FakeApi {
    readonly objects = new Map();

    add(collection: string, ...objects) {
        for (const object of objects) this.objects.set(`${collection}/${object.metadata.name}`, object);
    }

    list(collection: string) {
        return [...this.objects].filter(([path]) => path.startsWith(`${collection}/`)).map(([, object]) => object);
    }

    call = async (method: string, url: string, body) => {
        const [path, query] = url.replace(/\/scale$/, "").split("?");
        if (query !== undefined) return { items: structuredClone(this.list(path)) };
        if (method === "POST") return this.add(path, body);
        if (!this.objects.has(path)) throw new ApiError(404, "not found");
        if (method === "DELETE") return this.objects.delete(path);
        return structuredClone(merge(this.objects.get(path), body ?? {}));
    };
}
