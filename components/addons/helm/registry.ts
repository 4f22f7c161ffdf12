import { rootCertificates } from "node:tls";
import { RunError } from "@pulumi/pulumi/errors";
import type { Response } from "undici";
import { sha256 } from "./files";

const MANIFEST = "application/vnd.oci.image.manifest.v1+json";
const CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";
const PULL_SECONDS = 120;
const MAX_BYTES = 100 * 1024 * 1024;

export interface RegistryChart {
    /** Such as `oci://registry.example.org/charts/web`. */
    address: string;
    version: string;
    credentials?: { username: string; password: string };
    caCertificate?: string;
}

type Get = (url: string, authorization?: string) => Promise<Response>;

/** A chart's archive. Before 4.27 the plugin pulls only with the operator's own `helm registry login` and authorities. */
export async function pullChart(chart: RegistryChart): Promise<Buffer> {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- few programs need it, and it is slow to load
    const { EnvHttpProxyAgent, fetch } = require("undici") as typeof import("undici");
    // The usual authorities too, since a registry may send its client to a cloud's object store.
    const trust = chart.caCertificate ? { ca: [...rootCertificates, chart.caCertificate] } : {};
    const dispatcher = new EnvHttpProxyAgent({ connect: trust, requestTls: trust, maxResponseSize: MAX_BYTES });
    const signal = AbortSignal.timeout(PULL_SECONDS * 1000);
    const get: Get = (url, authorization) =>
        fetch(url, { dispatcher, signal, headers: { accept: MANIFEST, ...(authorization && { authorization }) } });
    try {
        return await download(chart, get);
    } catch (error) {
        const { message } = ((error as Error).cause ?? error) as Error;
        throw new RunError(`Could not pull ${chart.address} ${chart.version}: ${message}`);
    } finally {
        await dispatcher.destroy();
    }
}

async function download({ address, version, credentials }: RegistryChart, get: Get): Promise<Buffer> {
    const { host, pathname } = new URL(address);
    const repository = `https://${host === "docker.io" ? "registry-1.docker.io" : host}/v2${pathname}`;
    // A tag cannot hold a plus.
    const manifestUrl = `${repository}/manifests/${version.replace("+", "_")}`;

    const anonymous = await get(manifestUrl);
    const challenge = anonymous.status === 401 && anonymous.headers.get("www-authenticate");
    const authorization = challenge ? await answer(challenge, credentials, get) : undefined;
    const manifest = succeeded(challenge ? await get(manifestUrl, authorization) : anonymous);

    const { layers = [] } = (await manifest.json()) as { layers?: { mediaType: string; digest: string }[] };
    const digest = layers.find((layer) => layer.mediaType === CHART_LAYER)?.digest;
    if (!digest) throw new Error("it is not a Helm chart");
    const blob = succeeded(await get(`${repository}/blobs/${digest}`, authorization));
    const archive = Buffer.from(await blob.arrayBuffer());
    if (`sha256:${sha256(archive)}` !== digest) throw new Error("the archive does not match its digest");
    return archive;
}

/** A registry wants either the login itself, or a token that another service gives for it. */
async function answer(challenge: string, login: RegistryChart["credentials"], get: Get): Promise<string | undefined> {
    const basic = login && `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`;
    if (!/^bearer /i.test(challenge)) return basic;

    const fields = [...challenge.matchAll(/\b(realm|service|scope)="([^"]*)"/g)].map(([, key, value]) => [key, value]);
    const { realm = "", ...query } = Object.fromEntries(fields) as Record<string, string>;
    if (!realm.startsWith("https://")) throw new Error("its token service does not use https");
    const url = new URL(realm);
    for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
    const granted = (await succeeded(await get(url.href, basic)).json()) as { token?: string; access_token?: string };
    return `Bearer ${granted.token ?? granted.access_token}`;
}

function succeeded(response: Response): Response {
    if (response.ok) return response;
    const advice = [401, 403].includes(response.status) ? "; check credentials" : "";
    throw new Error(`${new URL(response.url).host} answered ${response.status} ${response.statusText}${advice}`);
}
