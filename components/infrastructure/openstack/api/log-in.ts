import { EnvHttpProxyAgent, request } from "undici";
import type { Operator } from "./operator";
import { Session } from "./session";

/** From the operator's machine, and so through the proxy that its environment names. */
export function logIn(operator: Operator): Promise<Session> {
    const tls = { ca: operator.caCert, rejectUnauthorized: !operator.insecure };
    const dispatcher = new EnvHttpProxyAgent({ connect: tls, requestTls: tls });
    return Session.open(operator, async (url, options) => {
        const { statusCode: status, headers, body } = await request(url, { ...options, dispatcher });
        return { status, headers, text: await body.text() };
    });
}
