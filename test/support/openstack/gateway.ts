import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { buffer } from "node:stream/consumers";
import { type Host, runOnHost } from "../../../components/infrastructure/local/hosts";
import { CLOUD_ADDRESS } from "./cloud";

/** Nova's and Neutron's. */
const PORTS = [8774, 9696];
const OFFSET = 10_000;

/** Stands between a host and the cloud, as a cloud's own gateway does, and fails in the ways in which those do. */
export class Gateway {
    /** Has each list come in pages of one, and every third call meet a 429 or a 503. */
    isTroubled = false;
    readonly seen = { 401: 0, 429: 0, 503: 0, laterPages: 0 };
    readonly #servers: Server[] = [];
    readonly #expired = new Set<string>();
    #token: string;
    #calls = 0;
    #hold?: (pass: () => Promise<Response>) => void;

    async start() {
        for (const port of PORTS) {
            const server = createServer(async (request, response) => {
                const reply = await this.answer(port, request).catch(() => new Response("", { status: 502 }));
                response.writeHead(reply.status, { "retry-after": "1" }).end(await reply.text());
            });
            await once(server.listen(port + OFFSET, CLOUD_ADDRESS), "listening");
            this.#servers.push(server);
        }
        return this;
    }

    stop() {
        for (const server of this.#servers) server.close().closeAllConnections();
    }

    async divert(host: Host) {
        for (const port of PORTS) {
            const rule = `OUTPUT -p tcp -d ${CLOUD_ADDRESS} --dport ${port} -j DNAT --to-destination :${port + OFFSET}`;
            await runOnHost(host, ["iptables", "-t", "nat", "-A", ...rule.split(" ")]);
        }
    }

    /** From now on the services themselves refuse the token that was last used. */
    expireToken() {
        this.#expired.add(this.#token);
    }

    /** Never answers the next call to make a server. It resolves, once that is here, to what passes it on to Nova. */
    holdNextCreate() {
        return new Promise<() => Promise<Response>>((resolve) => (this.#hold = resolve));
    }

    private async answer(port: number, request: IncomingMessage): Promise<Response> {
        const { method } = request;
        const url = new URL(request.url, `http://${CLOUD_ADDRESS}:${port}`);
        const headers = Object.fromEntries(
            Object.entries(request.headers).filter(([name]) => /^(?:x-|accept|content-type)/.test(name)),
        ) as Record<string, string>;
        const body = method === "POST" ? await buffer(request) : undefined;
        const pass = () => fetch(url, { method, headers, body });

        this.#token = headers["x-auth-token"];
        if (this.#expired.has(this.#token)) headers["x-auth-token"] = "expired";
        if (this.#hold && method === "POST" && url.pathname.endsWith("/servers")) {
            this.#hold(pass);
            this.#hold = undefined;
            return new Promise(() => {});
        }
        if (this.isTroubled && ++this.#calls % 3 === 0) {
            const status = this.#calls % 2 === 0 ? 429 : 503;
            this.seen[status]++;
            return new Response("Try again later", { status });
        }
        if (this.isTroubled && /\/(?:servers\/detail|ports)$/.test(url.pathname) && method === "GET") {
            url.searchParams.set("limit", "1");
            if (url.searchParams.has("marker")) this.seen.laterPages++;
        }
        const reply = await pass();
        if (reply.status === 401) this.seen[401]++;
        return reply;
    }
}
