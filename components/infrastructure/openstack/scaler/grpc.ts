import { createServer, type Http2Server, type Http2ServerRequest, type Http2ServerResponse } from "node:http2";
import { buffer } from "node:stream/consumers";
import type { Service } from "protobufjs";

const CODES = { ok: 0, unknown: 2, unimplemented: 12 };
/** Before each message: whether it is compressed, and its length. */
const PREFIX_BYTES = 5;

export class UnimplementedError extends Error {}

export type Handlers = Record<string, (request: never) => object | void | Promise<object | void>>;

/** Serves unary calls. `@grpc/grpc-js` would triple the size of the bundle, so only the tests use it, as the client. */
export function grpcServer(service: Service, handlers: Handlers): Http2Server {
    async function answer(path: string, body: Buffer): Promise<Buffer> {
        const method = service.methodsArray.find(({ name }) => path === `/${service.fullName.slice(1)}/${name}`);
        const handler = method && handlers[method.name];
        const { resolvedRequestType: input, resolvedResponseType: output } = method ?? {};
        if (!handler || !input || !output) throw new UnimplementedError(`${path} is not served`);
        const result = await handler(input.decode(body.subarray(PREFIX_BYTES)) as never);
        const message = output.encode(output.fromObject(result ?? {})).finish();
        const prefix = Buffer.alloc(PREFIX_BYTES);
        prefix.writeUInt32BE(message.length, 1);
        return Buffer.concat([prefix, message]);
    }

    async function serve(request: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
        response.setHeader("content-type", "application/grpc");
        try {
            const reply = await answer(request.url, await buffer(request));
            response.addTrailers({ "grpc-status": CODES.ok });
            response.write(reply);
        } catch (error) {
            response.addTrailers({
                "grpc-status": error instanceof UnimplementedError ? CODES.unimplemented : CODES.unknown,
                "grpc-message": encodeURIComponent(Buffer.from((error as Error).message).toString()),
            });
            response.write("");
        }
        response.end();
    }

    return createServer((request, response) => void serve(request, response));
}
