import { factsFor } from "./versions";

export const KUBERNETES_PROGRAMS = ["kubeadm", "kubelet", "kubectl"] as const;

export interface RuntimeVersions {
    containerd?: string;
    runc?: string;
    cniPlugins?: string;
}

export interface Download {
    url: string;
    /** A file that lists its SHA-256. */
    checksumUrl: string;
}

export type Downloads = Record<(typeof KUBERNETES_PROGRAMS)[number] | keyof RuntimeVersions, Download>;

/** Every file that each node fetches. A mirror holds each as `<mirror>/<host>/<path>`. */
export function downloadsFor(
    kubernetesVersion: string,
    architecture: string,
    pinned: RuntimeVersions = {},
    mirror?: string,
): Downloads {
    const facts = factsFor(kubernetesVersion);
    const { containerd = facts.containerd, runc = facts.runc, cniPlugins = facts.cniPlugins } = pinned;
    const root = rootOf(mirror);
    const release = (repository: string, version: string): string =>
        `${root}/github.com/${repository}/releases/download/v${version}`;
    const kubernetes = (program: string): Download =>
        checked(`${root}/dl.k8s.io/release/v${kubernetesVersion}/bin/linux/${architecture}/${program}`, ".sha256");

    return {
        kubeadm: kubernetes("kubeadm"),
        kubelet: kubernetes("kubelet"),
        kubectl: kubernetes("kubectl"),
        // The static build, since the other one needs a newer C library than the RHEL 9 family has.
        containerd: checked(
            `${release("containerd/containerd", containerd)}/containerd-static-${containerd}-linux-${architecture}.tar.gz`,
            ".sha256sum",
        ),
        runc: {
            url: `${release("opencontainers/runc", runc)}/runc.${architecture}`,
            checksumUrl: `${release("opencontainers/runc", runc)}/runc.sha256sum`,
        },
        cniPlugins: checked(
            `${release("containernetworking/plugins", cniPlugins)}/cni-plugins-linux-${architecture}-v${cniPlugins}.tgz`,
            ".sha256",
        ),
    };
}

/** The Helm client, which control planes get if asked. */
export function helmDownload(version: string, architecture: string, mirror?: string): Download {
    return checked(`${rootOf(mirror)}/get.helm.sh/helm-v${version}-linux-${architecture}.tar.gz`, ".sha256sum");
}

function rootOf(mirror?: string): string {
    return mirror?.replace(/\/+$/, "") ?? "https:/";
}

function checked(url: string, suffix: string): Download {
    return { url, checksumUrl: url + suffix };
}
