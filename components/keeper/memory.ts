import type { KubernetesApi } from "../kubernetes/api";
import type { Metadata } from "../kubernetes/objects";
import type { Healing } from "./healing";
import { KEEPER_NAMESPACE, MEMORY_NAME } from "./protocol";

const PATH = `/api/v1/namespaces/${KEEPER_NAMESPACE}/configmaps/${MEMORY_NAME}`;

interface ConfigMap {
    metadata: Metadata;
    data?: Record<string, string>;
}

export interface PoolMemory {
    scaledAt?: number;
    healing?: Healing;
}

/** Each pool's pauses and cool-downs. They are written before the deed, so a restart cannot repeat one early. */
export class Memory {
    private constructor(
        private readonly api: KubernetesApi,
        private map: ConfigMap,
    ) {}

    static async read(api: KubernetesApi): Promise<Memory> {
        return new Memory(api, await api.get(PATH));
    }

    of(pool: string): PoolMemory {
        const { data = {} } = this.map;
        return Object.hasOwn(data, pool) ? JSON.parse(data[pool] as string) : {};
    }

    /** It fails if another keeper has written since this one read. */
    async note(pool: string, change: PoolMemory): Promise<void> {
        const known = this.of(pool);
        const text = JSON.stringify({ ...known, ...change });
        if (text === JSON.stringify(known)) return;
        const { resourceVersion } = this.map.metadata;
        this.map = await this.api.patch(PATH, { metadata: { resourceVersion }, data: { [pool]: text } });
    }
}
