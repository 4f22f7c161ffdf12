import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sha256 } from "../../components/addons/helm/files";
import { run } from "./run";

export type ChartServer = Awaited<ReturnType<typeof startChartServer>>;

const TOKEN = "a-short-lived-token";

/**
 * Serves versions of a chart named `web` over TLS, from an authority of its own: as a repository under /charts, and
 * as an OCI registry, which with a `login` wants a token and redirects to its blobs.
 */
export async function startChartServer(archives: Record<string, Buffer>, login?: { username; password }) {
    const { key, cert } = await newCertificate();
    const basic = login && `Basic ${btoa(`${login.username}:${login.password}`)}`;
    const files = new Map<string, string | Buffer>([["/token", JSON.stringify({ token: TOKEN })]]);
    const publish = (mediaType: string, content: Buffer) => {
        const digest = `sha256:${sha256(content)}`;
        files.set(`/store/${digest}`, content);
        return { mediaType, digest, size: content.length };
    };
    const web = Object.entries(archives).map(([version, archive]) => {
        const chart = { apiVersion: "v2", name: "web", version };
        const config = publish("application/vnd.cncf.helm.config.v1+json", Buffer.from(JSON.stringify(chart)));
        const layers = [publish("application/vnd.cncf.helm.chart.content.v1.tar+gzip", archive)];
        const manifest = JSON.stringify({ schemaVersion: 2, config, layers });
        for (const name of [version.replace("+", "_"), `sha256:${sha256(manifest)}`]) {
            files.set(`/v2/charts/web/manifests/${name}`, manifest);
        }
        files.set(`/charts/web-${version}.tgz`, archive);
        return { ...chart, urls: [`web-${version}.tgz`] };
    });
    files.set("/charts/index.yaml", JSON.stringify({ apiVersion: "v1", entries: { web } }));

    const respond = ({ url, headers }: IncomingMessage, response: ServerResponse) => {
        const { pathname } = new URL(url, "https://any");
        const wanted = pathname.startsWith("/v2/") ? `Bearer ${TOKEN}` : basic;
        if (login && !pathname.startsWith("/store/") && headers.authorization !== wanted) {
            const challenge = `Bearer realm="https://${headers.host}/token",scope="repository:charts/web:pull"`;
            return response.writeHead(401, { "www-authenticate": challenge }).end();
        }
        const blob = pathname.split("/blobs/")[1];
        if (blob) return response.writeHead(307, { location: `/store/${blob}` }).end();
        const content = files.get(pathname);
        if (content === undefined) return response.writeHead(404).end();
        const type = pathname.includes("/manifests/") && {
            "content-type": "application/vnd.oci.image.manifest.v1+json",
        };
        const facts = { "content-length": content.length, "docker-content-digest": `sha256:${sha256(content)}` };
        return response.writeHead(200, { ...type, ...facts }).end(content);
    };
    const server = createServer({ key, cert }, respond);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return {
        host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
        caCertificate: cert,
        /** What it serves, by path. */
        files,
        close: () => server.close().closeAllConnections(),
    };
}

async function newCertificate() {
    const folder = mkdtempSync(join(tmpdir(), "chart-server-"));
    const request =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=charts";
    await run("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd: folder });
    const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name), "utf8"));
    rmSync(folder, { recursive: true });
    return { key, cert };
}
