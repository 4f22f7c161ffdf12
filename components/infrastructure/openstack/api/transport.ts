import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../../../kubernetes/api";

const REQUEST_TIMEOUT_MS = 60_000;
const ATTEMPTS = 5;
const LONGEST_PAUSE_SECONDS = 30;

type Headers = Record<string, string | string[] | undefined>;

/** Makes one HTTP request. */
export type Transport = (
    url: string,
    request: { method: Call["method"]; headers: Record<string, string>; body?: string; signal: AbortSignal },
) => Promise<{ status: number; headers: Headers; text: string }>;

export interface Call {
    method: "GET" | "POST" | "PUT" | "DELETE";
    url: string;
    headers?: Record<string, string>;
    body?: object;
    /** Whether it does no harm if it arrives twice. @default true, unless it is a POST */
    isRepeatable?: boolean;
}

/** Sits out a rate limit or a short outage. A gateway's 503 does not prove that the service behind it did nothing. */
export async function send(transport: Transport, call: Call): Promise<{ headers: Headers; content: unknown }> {
    const { method, url, body, isRepeatable = method !== "POST" } = call;
    const json = { accept: "application/json", ...(body && { "content-type": "application/json" }) };
    for (let attempt = 1; ; attempt++) {
        const { status, headers, text } = await transport(url, {
            method,
            headers: { ...call.headers, ...json },
            body: JSON.stringify(body),
            signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
        }).catch((error: Error) => {
            const hint = /certificate/.test(error.message) ? "; set OS_CACERT, or cacert in clouds.yaml" : "";
            throw new Error(`${new URL(url).origin} does not answer (${error.message})${hint}`);
        });
        if (status < 300) return { headers, content: text && JSON.parse(text) };
        if (attempt === ATTEMPTS || !(status === 429 || (status === 503 && isRepeatable))) {
            throw new ApiError(status, `${method} ${url} gave ${status}: ${text.trim().slice(0, 300)}`);
        }
        const asked = Number(headers["retry-after"]);
        await sleep(1000 * Math.min(asked >= 0 ? asked : 2 ** (attempt - 1), LONGEST_PAUSE_SECONDS));
    }
}
