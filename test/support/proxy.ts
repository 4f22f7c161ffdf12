import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";

/** An HTTP proxy that wants a password, and knows no host but those of `routes`, each a port on `address`. */
export async function startProxy(address: string, password: string, routes: Record<string, number>) {
    const expected = `Basic ${Buffer.from(`site:${password}`).toString("base64")}`;
    const portFor = (host: string, headers) => (headers["proxy-authorization"] === expected ? routes[host] : undefined);

    const server = createServer((incoming, response) => {
        const { hostname, pathname } = new URL(incoming.url);
        const port = portFor(hostname, incoming.headers);
        if (!port) return void response.writeHead(403).end();
        request({ host: address, port, path: pathname }, (reply) =>
            reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
        ).end();
    }).on("connect", (incoming, client) => {
        const port = portFor(incoming.url.split(":")[0], incoming.headers);
        if (!port) return void client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
        const upstream = connect(port, address, () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
        client
            .on("error", () => upstream.destroy())
            .pipe(upstream)
            .on("error", () => client.destroy())
            .pipe(client);
    });
    await once(server.listen(3128, address), "listening");
    return { url: `http://site:${password}@${address}:3128`, close: () => server.close().closeAllConnections() };
}
