import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import { text } from "node:stream/consumers";
import type { Credentials } from "../api/credentials";
import type { Transport } from "../api/transport";

/** Node's own client. undici would make the scaler's bundle four times as large. */
export function direct({ caCert, insecure }: Credentials): Transport {
    return async (url, { body, ...options }) => {
        const { request } = url.startsWith("https:") ? https : http;
        const sent = request(url, { ...options, ca: caCert, rejectUnauthorized: !insecure }).end(body);
        const [response] = (await once(sent, "response")) as [http.IncomingMessage];
        return { status: response.statusCode ?? 0, headers: response.headers, text: await text(response) };
    };
}
