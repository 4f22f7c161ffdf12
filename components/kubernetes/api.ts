import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { text } from "node:stream/consumers";

const REQUEST_TIMEOUT_MS = 15_000;

/** All that is needed to call one cluster. Nothing is ever read from the operator's own kubeconfig. */
export interface ApiAccess {
    server: string;
    caCertificate: string;
    certificate: string;
    key: string;
}

/** A pod's way in. The token is asked for at each call, since the kubelet renews it. */
export interface TokenAccess extends Pick<ApiAccess, "server" | "caCertificate"> {
    token(): string;
}

export class ApiError extends Error {
    constructor(
        readonly status: number,
        message: string,
    ) {
        super(message);
    }
}

/** The few calls that the node lifecycle makes. A full client would add a second to every run. */
export class KubernetesApi {
    constructor(
        private readonly access: ApiAccess | TokenAccess,
        private readonly timeoutMs = REQUEST_TIMEOUT_MS,
    ) {}

    get<T>(path: string): Promise<T> {
        return this.call("GET", path);
    }

    /** Undefined if there is no such object. */
    find<T>(path: string): Promise<T | undefined> {
        return this.get<T>(path).catch(ignoreStatus(404));
    }

    async list<T>(path: string, query: Record<string, string> = {}): Promise<T[]> {
        return (await this.get<{ items: T[] }>(`${path}?${new URLSearchParams(query)}`)).items;
    }

    create<T>(path: string, body: object): Promise<T> {
        return this.call("POST", path, body);
    }

    /** A JSON merge patch. */
    patch<T>(path: string, body: object): Promise<T> {
        return this.call("PATCH", path, body);
    }

    async delete(path: string): Promise<void> {
        await this.call("DELETE", path).catch(ignoreStatus(404));
    }

    private async call<T>(method: string, path: string, body?: object): Promise<T> {
        const { access } = this;
        const { server, caCertificate: ca } = access;
        const login = "token" in access ? {} : { cert: access.certificate, key: access.key };
        const headers = {
            "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
            ...("token" in access && { authorization: `Bearer ${access.token()}` }),
        };
        const signal = AbortSignal.timeout(this.timeoutMs);
        const sent = request(server + path, { method, headers, ca, ...login, signal }).end(JSON.stringify(body));
        const [response] = (await once(sent, "response").catch((error: Error) => {
            throw new Error(`the API at ${server} does not answer (${error.message})`);
        })) as [IncomingMessage];

        const content = await text(response);
        const result = response.headers["content-type"]?.includes("json") ? JSON.parse(content) : content;
        const status = response.statusCode ?? 0;
        if (status < 300) return result;
        throw new ApiError(status, result.details?.causes?.[0]?.message ?? result.message ?? result);
    }
}

/** For `catch`: turns a reply with this status into undefined. */
export function ignoreStatus(status: number): (error: unknown) => undefined {
    return (error) => {
        if (error instanceof ApiError && error.status === status) return undefined;
        throw error;
    };
}
