import { once } from "node:events";
import { createReadStream } from "node:fs";
import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import {
    ARCHITECTURE as ARCH,
    ensureImage,
    type HostImage,
    KUBERNETES_PROGRAMS,
    KUBERNETES_VERSIONS,
    type RuntimeVersions,
} from "../../components/infrastructure/local/hosts";
import { sha256OfFile } from "../../components/infrastructure/local/system/files";
import { run } from "../../components/infrastructure/local/system/run";

export interface Mirror {
    /** What upstream has at `https://<host>/<path>` is at `<url>/<host>/<path>`. */
    url: string;
    /** The true versions of what it serves, without a `v`. */
    versions: RuntimeVersions & { kubernetes: string[] };
    /** Every request so far. Paths start with upstream's host. */
    requests: { client: string; path: string; status: number }[];
    /** Spoils the downloads whose path ends in `suffix`, but not their checksums. Returns a function that mends them. */
    corrupt(suffix: string): () => void;
    close(): Promise<void>;
}

interface Download {
    path: string;
    file: string;
    checksumPath: string;
    /** dl.k8s.io publishes the digest alone, the others what `sha256sum` prints. */
    bareChecksum?: boolean;
}

/** A folder with `usr/bin/containerd` and `usr/sbin/runc`, and their versions. */
type Runtime = Partial<RuntimeVersions> & { folder: string };

/** Serves what a bare host downloads, made of the host image's real programs, or of another runtime's. */
export async function startMirror(address: string, other?: Runtime): Promise<Mirror> {
    const image = await ensureImage();
    const { folder = image.runtime, ...otherVersions } = other ?? {};
    const versions: RuntimeVersions = { ...JSON.parse(await readFile(image.versionsFile, "utf8")), ...otherVersions };
    const scratch = await mkdtemp(join(tmpdir(), "mirror-"));
    const downloads = [...kubernetesDownloads(image), ...(await runtimeDownloads(image, folder, versions, scratch))];
    const requests: Mirror["requests"] = [];
    const spoilt = new Set<Download>();

    const server = createServer((request, response) => {
        const path = (request.url ?? "").slice(1);
        const download = downloads.find((one) => path === one.path || path === one.checksumPath);
        response.statusCode = download ? 200 : 404;
        requests.push({ client: request.socket.remoteAddress ?? "", path, status: response.statusCode });
        if (download === undefined) return void response.end();
        const sent =
            path === download.path
                ? sendFile(response, download.file, spoilt.has(download))
                : sendChecksum(response, download);
        sent.catch(() => response.destroy());
    });
    await once(server.listen(0, address), "listening").catch(async (error) => {
        await rm(scratch, { recursive: true });
        throw error;
    });

    return {
        url: `http://${address}:${(server.address() as AddressInfo).port}`,
        versions: { ...versions, kubernetes: KUBERNETES_VERSIONS },
        requests,
        corrupt(suffix) {
            const matches = downloads.filter(({ path }) => path.endsWith(suffix));
            if (matches.length === 0) throw new Error(`The mirror has no download that ends in ${suffix}`);
            matches.forEach((download) => spoilt.add(download));
            return () => matches.forEach((download) => spoilt.delete(download));
        },
        async close() {
            server.close().closeAllConnections();
            await rm(scratch, { recursive: true });
        },
    };
}

async function sendFile(response: ServerResponse, file: string, spoil: boolean): Promise<void> {
    // An extra byte leaves a program runnable and an archive readable, so only the checksum can catch it.
    const extra = spoil ? "\0" : "";
    response.setHeader("Content-Length", (await stat(file)).size + extra.length);
    await pipeline(createReadStream(file), response, { end: false });
    response.end(extra);
}

async function sendChecksum(response: ServerResponse, { path, file, bareChecksum }: Download): Promise<void> {
    const digest = await sha256OfFile(file);
    response.end(bareChecksum ? digest : `${digest}  ${basename(path)}\n`);
}

function kubernetesDownloads(image: HostImage): Download[] {
    return KUBERNETES_VERSIONS.flatMap((version) =>
        KUBERNETES_PROGRAMS.map((name) => {
            const path = `dl.k8s.io/release/v${version}/bin/linux/${ARCH}/${name}`;
            return { path, file: image.binary(name, version), checksumPath: `${path}.sha256`, bareChecksum: true };
        }),
    );
}

async function runtimeDownloads(
    image: HostImage,
    runtime: string,
    versions: RuntimeVersions,
    scratch: string,
): Promise<Download[]> {
    const release = (project: string, version: string, name: string): string =>
        `github.com/${project}/releases/download/v${version}/${name}`;
    const archive = async (path: string, checksumSuffix: string, folder: string, member: string): Promise<Download> => {
        const file = join(scratch, basename(path));
        await run(["tar", "-C", folder, "--use-compress-program=gzip -1", "-cf", file, member]);
        return { path, file, checksumPath: path + checksumSuffix };
    };

    const { containerd, cniPlugins } = versions;
    const containerdPath = release(
        "containerd/containerd",
        containerd,
        `containerd-static-${containerd}-linux-${ARCH}.tar.gz`,
    );
    const cniPath = release("containernetworking/plugins", cniPlugins, `cni-plugins-linux-${ARCH}-v${cniPlugins}.tgz`);
    const runcPath = release("opencontainers/runc", versions.runc, `runc.${ARCH}`);
    return Promise.all([
        archive(containerdPath, ".sha256sum", join(runtime, "usr"), "bin"),
        archive(cniPath, ".sha256", join(image.runtime, "opt/cni/bin"), "."),
        { path: runcPath, file: join(runtime, "usr/sbin/runc"), checksumPath: `${dirname(runcPath)}/runc.sha256sum` },
    ]);
}
