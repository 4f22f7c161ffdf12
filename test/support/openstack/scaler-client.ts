import { Client, credentials } from "@grpc/grpc-js";
import { CLOUD_PROVIDER } from "../../../components/infrastructure/openstack/scaler/protocol";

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

    close() {
        this.#client.close();
    }
}
