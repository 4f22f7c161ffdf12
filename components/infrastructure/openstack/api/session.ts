import { type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import { ApiError } from "../../../kubernetes/api";
import { essentialsOf } from "./credentials";
import type { Operator } from "./operator";

const REQUEST_TIMEOUT_MS = 60_000;

/** Each service's types in the catalog, and the version to put after its URL. */
const SERVICES = {
    nova: { types: ["compute"], version: "" },
    neutron: { types: ["network"], version: "/v2.0" },
    glance: { types: ["image"], version: "/v2" },
    octavia: { types: ["load-balancer"], version: "/v2" },
    cinder: { types: ["block-storage", "volumev3"], version: "" },
};

export type Service = keyof typeof SERVICES | "keystone";

export interface Named {
    id: string;
    name: string;
}

interface Endpoint {
    interface: string;
    region_id: string;
    url: string;
}

interface Token {
    user: Named;
    project: Named;
    roles: Named[];
    catalog: { type: string; endpoints: Endpoint[] }[];
}

/** The few calls for which the OpenStack plugin has nothing: checks ahead of time, and the cluster's credential. */
export class Session {
    private constructor(
        private readonly login: Operator,
        private readonly dispatcher: Dispatcher,
        readonly key: string,
        readonly token: Token,
    ) {}

    static async open(operator: Operator): Promise<Session> {
        const login = { ...essentialsOf(operator), interface: operator.interface };
        const tls = { ca: login.caCert, rejectUnauthorized: !login.insecure };
        const dispatcher = new EnvHttpProxyAgent({ connect: tls, requestTls: tls });
        const url = `${login.authUrl}/auth/tokens`;
        const { headers, content } = await send(dispatcher, "POST", url, {}, { auth: authOf(login) });
        return new Session(login, dispatcher, String(headers["x-subject-token"]), (content as { token: Token }).token);
    }

    /** Also where the login names none. */
    get region(): string | undefined {
        return this.endpointOf("nova")?.region_id;
    }

    has(service: Service): boolean {
        return this.urlOf(service) !== undefined;
    }

    async call<T>(method: Dispatcher.HttpMethod, service: Service, path: string, body?: object): Promise<T> {
        const url = this.urlOf(service);
        if (!url) throw new Error(`The catalog has no ${service} in the region ${this.login.regionName ?? "given"}`);
        return (await send(this.dispatcher, method, url + path, { "x-auth-token": this.key }, body)).content as T;
    }

    get<T>(service: Service, path: string): Promise<T> {
        return this.call("GET", service, path);
    }

    /** All pages of a collection, whose key in the reply is the one that holds a list. */
    async list<T = Named>(service: Service, path: string, query: Record<string, string> = {}): Promise<T[]> {
        const items: T[] = [];
        for (let search = `?${new URLSearchParams(query)}`; ;) {
            const reply = await this.get<Record<string, unknown>>(service, path + search);
            const key = Object.keys(reply).find((one) => Array.isArray(reply[one]) && !one.endsWith("links"));
            items.push(...(reply[key ?? ""] as T[]));
            const links = reply[`${key}_links`] as { rel: string; href: string }[] | undefined;
            const next = links?.find(({ rel }) => rel === "next");
            if (!next || new URL(next.href).search === search) return items;
            search = new URL(next.href).search;
        }
    }

    private urlOf(service: Service): string | undefined {
        if (service === "keystone") return this.login.authUrl;
        const { version } = SERVICES[service];
        const url = this.endpointOf(service)?.url;
        return url && url.replace(version ? /(?:\/v2(?:\.0)?)?\/?$/ : /\/$/, "") + version;
    }

    private endpointOf(service: keyof typeof SERVICES): Endpoint | undefined {
        const { regionName, interface: wanted = "public" } = this.login;
        return this.token.catalog
            .flatMap(({ type, endpoints }) => (SERVICES[service].types.includes(type) ? endpoints : []))
            .find((one) => one.interface === wanted && (!regionName || one.region_id === regionName));
    }
}

function authOf(login: Operator): object {
    const named = (id?: string, name?: string, domainId?: string, domainName?: string): object =>
        id ? { id } : { name, domain: { id: domainId, name: domainName } };
    const user = named(login.userId, login.username, login.userDomainId, login.userDomainName);
    const { applicationCredentialId: id, applicationCredentialName: name, applicationCredentialSecret: secret } = login;
    if (secret) {
        const application_credential = id ? { id, secret } : { name, user, secret };
        return { identity: { methods: ["application_credential"], application_credential } };
    }
    return {
        identity: { methods: ["password"], password: { user: { ...user, password: login.password } } },
        scope: { project: named(login.projectId, login.projectName, login.projectDomainId, login.projectDomainName) },
    };
}

async function send(
    dispatcher: Dispatcher,
    method: Dispatcher.HttpMethod,
    url: string,
    headers: Record<string, string>,
    body?: object,
): Promise<{ headers: Dispatcher.ResponseData["headers"]; content: unknown }> {
    const response = await request(url, {
        dispatcher,
        method,
        headers: { ...headers, accept: "application/json", ...(body && { "content-type": "application/json" }) },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    }).catch((error: Error) => {
        const hint = /certificate/.test(error.message) ? "; set OS_CACERT, or cacert in clouds.yaml" : "";
        throw new Error(`${new URL(url).origin} does not answer (${error.message})${hint}`);
    });
    const text = await response.body.text();
    if (response.statusCode < 300) return { headers: response.headers, content: text && JSON.parse(text) };
    throw new ApiError(
        response.statusCode,
        `${method} ${url} gave ${response.statusCode}: ${text.trim().slice(0, 300)}`,
    );
}
