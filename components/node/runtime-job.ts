import { downloadsFor, helmDownload, type RuntimeVersions } from "./downloads";
import { type Job, type NodeFile, nodeScript } from "./job";

/** What makes a machine ready to become a node. */
export interface RuntimeSettings {
    kubernetesVersion: string;
    /** A program that is not pinned here is taken from the image if it has it. */
    versions: RuntimeVersions;
    mirrors: { files?: string; images: Record<string, string> };
    /** Addresses that pods on it may not reach, unless they use the host's network. */
    blockedFromPods: string[];
    /** Present if it is to have the Helm client. */
    helmVersion?: string;
}

/** Replaced on the node, which alone knows its architecture. */
const ARCHITECTURE = "@ARCH@";

export function runtimeJob(settings: RuntimeSettings): Job {
    const { kubernetesVersion, versions, mirrors, blockedFromPods, helmVersion = "" } = settings;
    const downloads = {
        ...downloadsFor(kubernetesVersion, ARCHITECTURE, versions, mirrors.files),
        ...(helmVersion && { helm: helmDownload(helmVersion, ARCHITECTURE, mirrors.files) }),
    };
    return {
        steps: ["kernel", "download", "services"],
        values: {
            KUBERNETES_VERSION: kubernetesVersion,
            HELM_VERSION: helmVersion,
            PINNED_CONTAINERD: versions.containerd ?? "",
            PINNED_RUNC: versions.runc ?? "",
            PINNED_CNI_PLUGINS: versions.cniPlugins ?? "",
            ...Object.fromEntries(
                Object.entries(downloads).map(([name, { url, checksumUrl }]) => [`URLS_${name}`, [url, checksumUrl]]),
            ),
            BLOCKED_FROM_PODS: blockedFromPods,
        },
        files: [
            ...["containerd.service", "kubelet.service"].map(systemdUnit),
            ...Object.entries(mirrors.images).map(registryMirror),
        ],
    };
}

export function systemdUnit(name: string): NodeFile {
    return { path: `/etc/systemd/system/${name}`, content: nodeScript("units", name) };
}

function registryMirror([registry, mirror]: [string, string]): NodeFile {
    const url = new URL(mirror);
    return {
        path: `/etc/containerd/certs.d/${registry === "*" ? "_default" : registry}/hosts.toml`,
        content: [
            "# pulumi-kubeadm",
            `[host.${JSON.stringify(url.href.replace(/\/$/, ""))}]`,
            `capabilities = ["pull", "resolve"]`,
            // A registry that keeps mirrors in projects has the project after /v2, which containerd would add again.
            `override_path = ${url.pathname.startsWith("/v2/")}\n`,
        ].join("\n"),
    };
}
