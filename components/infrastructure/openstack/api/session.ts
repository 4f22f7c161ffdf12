import { ignoreStatus } from "../../../kubernetes/api";
import { essentialsOf } from "./credentials";
import type { Operator } from "./operator";
import { type Call, send, type Transport } from "./transport";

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

/** The few calls for which the OpenStack plugin has nothing, and all those of the scaler. It renews its own token. */
export class Session {
    key!: string;
    token!: Token;

    private constructor(
        private readonly login: Operator,
        private readonly transport: Transport,
    ) {}

    static async open(operator: Operator, transport: Transport): Promise<Session> {
        const session = new Session({ ...essentialsOf(operator), interface: operator.interface }, transport);
        await session.renew();
        return session;
    }

    /** Also where the login names none. */
    get region(): string | undefined {
        return this.endpointOf("nova")?.region_id;
    }

    has(service: Service): boolean {
        return this.urlOf(service) !== undefined;
    }

    async call<T>(method: Call["method"], service: Service, path: string, body?: object, headers = {}): Promise<T> {
        const url = this.urlOf(service);
        if (!url) throw new Error(`The catalog has no ${service} in the region ${this.login.regionName ?? "given"}`);
        const attempt = (): ReturnType<typeof send> =>
            send(this.transport, { method, url: url + path, body, headers: { ...headers, "x-auth-token": this.key } });
        const { content } = await attempt().catch((error: unknown) => {
            ignoreStatus(401)(error);
            // Keystone's status must not pass for the service's: its 404 would say that a server has gone.
            return this.renew().then(attempt, ({ message }: Error) => Promise.reject(new Error(message)));
        });
        return content as T;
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

    private async renew(): Promise<void> {
        const [url, body] = [`${this.login.authUrl}/auth/tokens`, { auth: authOf(this.login) }];
        const { headers, content } = await send(this.transport, { method: "POST", url, body, isRepeatable: true });
        this.key = String(headers["x-subject-token"]);
        this.token = (content as { token: Token }).token;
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
