import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { run } from "./run";

/** Serves `target` over TLS as each of `names`, with a certificate that only `caCertificate` vouches for. */
export async function startTlsFront(address: string, names: string[], target: string, folder: string) {
    const [keyFile, certificateFile] = [join(folder, "site.key"), join(folder, "site.crt")];
    const altNames = `subjectAltName=${names.map((name) => `DNS:${name}`)}`;
    await run("openssl", [
        ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-subj", "/CN=site"],
        ...["-addext", altNames, "-keyout", keyFile, "-out", certificateFile],
    ]);
    const caCertificate = readFileSync(certificateFile, "utf8");
    const requests: string[] = [];
    const server = createTlsServer({ key: readFileSync(keyFile), cert: caCertificate }, (incoming, response) => {
        requests.push(incoming.headers.host + incoming.url);
        request(target + incoming.url, (reply) =>
            reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
        ).end();
    });
    return { ...(await listen(server, address)), caCertificate, requests };
}

/** A flat apt repository with one package, which installs /usr/share/<name>. */
export async function startAptRepository(address: string, name: string, folder: string) {
    const control = `Package: ${name}\nVersion: 1\nArchitecture: all\nMaintainer: test\nDescription: test\n`;
    for (const part of ["DEBIAN", `usr/share/${name}`]) mkdirSync(join(folder, name, part), { recursive: true });
    writeFileSync(join(folder, name, "DEBIAN/control"), control);
    await run("dpkg-deb", ["--build", join(folder, name)]);
    const deb = readFileSync(join(folder, `${name}.deb`));
    const digest = createHash("sha256").update(deb).digest("hex");
    const files = {
        "package.deb": deb,
        Packages: `${control}Filename: package.deb\nSize: ${deb.length}\nSHA256: ${digest}\n`,
    };
    const server = createServer((incoming, response) => {
        const file = files[incoming.url.split("/").at(-1)];
        response.writeHead(file ? 200 : 404).end(file);
    });
    return listen(server, address);
}

async function listen(server, address: string) {
    await once(server.listen(0, address), "listening");
    return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
