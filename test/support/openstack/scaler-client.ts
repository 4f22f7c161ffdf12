import { Client, credentials } from "@grpc/grpc-js";
import { CLOUD_PROVIDER } from "../../../components/infrastructure/openstack/scaler/protocol";
import type { ScaledGroup } from "../autoscaler";

/** Calls the scaler as the autoscaler does, through gRPC's own library. */
export class ScalerClient {
    readonly #client: Client;

    constructor(socket: string) {
        this.#client = new Client(`unix:${socket}`, credentials.createInsecure(), {
            "grpc.max_reconnect_backoff_ms": 1000,
        });
    }

    async call(method: string, request: object = {}) {
        const { resolvedRequestType: input, resolvedResponseType: output } = CLOUD_PROVIDER.methods[method];
        const reply = await this.callWithBytes(method, Buffer.from(input.encode(request).finish()));
        return output.toObject(output.decode(reply), { enums: String, arrays: true });
    }

    callWithBytes(method: string, request: Buffer) {
        const path = `/clusterautoscaler.cloudprovider.v1.externalgrpc.CloudProvider/${method}`;
        const same = (bytes: Buffer) => bytes;
        return new Promise<Buffer>((resolve, reject) =>
            this.#client.makeUnaryRequest(path, same, same, request, (error, reply) =>
                error ? reject(error) : resolve(reply),
            ),
        );
    }

    /** For the autoscaler's stand-in. Like the real one it deletes servers that failed, and it notes why they did. */
    scaledGroup(id: string, failures: string[]): ScaledGroup {
        const remove = (providerID: string) => this.call("NodeGroupDeleteNodes", { id, nodes: [{ providerID }] });
        const size = async () => (await this.call("NodeGroupTargetSize", { id })).targetSize ?? 0;
        const bounds = async () => {
            await this.call("Refresh");
            for (const instance of (await this.call("NodeGroupNodes", { id })).instances) {
                if (!instance.status.errorInfo) continue;
                failures.push(instance.status.errorInfo.errorCode);
                await remove(instance.id);
            }
            const { minSize = 0, maxSize } = (await this.call("NodeGroups")).nodeGroups.find((one) => one.id === id);
            return { min: minSize, max: maxSize, size: await size() };
        };
        const grow = async (to: number) => this.call("NodeGroupIncreaseSize", { id, delta: to - (await size()) });
        return { pool: id, bounds, grow, remove };
    }

    close() {
        this.#client.close();
    }
}
