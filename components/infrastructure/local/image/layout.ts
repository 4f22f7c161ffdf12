import { join } from "node:path";

/** Where the parts of a host image are. */
export interface HostImage {
    folder: string;
    /** Debian with cloud-init: the whole of a bare host. */
    root: string;
    /** The layer that a `kubernetes` host has on top: containerd, runc, CNI plugins and Kubernetes. */
    runtime: string;
    /** containerd's store, with the container images unpacked. */
    store: string;
    /** Holds the `RuntimeVersions`. */
    versionsFile: string;
    /** The path of a Kubernetes program, which also runs on the machine itself. */
    binary(name: KubernetesProgram, version: string): string;
}

export const KUBERNETES_PROGRAMS = ["kubeadm", "kubelet", "kubectl"] as const;
export type KubernetesProgram = (typeof KUBERNETES_PROGRAMS)[number];

export type RuntimeVersions = Record<"containerd" | "runc" | "cniPlugins", string>;

/** This machine's architecture, as Kubernetes names it. */
export const ARCHITECTURE = process.arch === "x64" ? "amd64" : process.arch;

export function imageAt(folder: string): HostImage {
    const runtime = join(folder, "runtime");
    return {
        folder,
        root: join(folder, "root"),
        runtime,
        store: join(folder, "containerd"),
        versionsFile: join(folder, "versions.json"),
        binary: (name, version) => join(runtime, "opt/kubernetes", version, name),
    };
}
