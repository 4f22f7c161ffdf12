import { readFileSync } from "node:fs";
import { scriptPath, sha256 } from "../system/files";

export const IMAGE_KINDS = ["kubernetes", "bare"] as const;
export type ImageKind = (typeof IMAGE_KINDS)[number];

export const KUBERNETES_VERSIONS = ["1.33.4", "1.34.3"];
/** Debian's etcd, tagged as registry.k8s.io would tag it. */
export const ETCD_VERSION = "3.5.16-0";
export const TEST_IMAGE = "localhost/busybox:test";
export const DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

export const RECIPE = {
    /** To be raised when the TypeScript in this folder builds something else from the same recipe. */
    revision: 1,
    suite: "trixie",
    mirror: "http://deb.debian.org/debian",
    packages: [
        ...["systemd", "systemd-sysv", "dbus", "libnss-myhostname", "cloud-init", "openssh-server", "sudo"],
        ...["mount", "netbase", "procps", "curl", "ca-certificates", "openssl", "etcd-client"],
        ...["iptables", "nftables", "conntrack", "iproute2", "ethtool"],
    ],
    /** Moved to a layer that bare hosts do not get. */
    runtimePackages: { containerd: "containerd", runc: "runc", cniPlugins: "containernetworking-plugins" },
    /** Needed only inside container images. */
    containerPackages: ["etcd-server", "busybox-static"],
    coreDns: "1.8.4",
    kubernetes: KUBERNETES_VERSIONS,
    etcd: ETCD_VERSION,
    testImage: TEST_IMAGE,
};

export function recipeHash(): string {
    const scripts = ["configure.sh", "import.sh"].map((name) => readFileSync(scriptPath("image", name), "utf8"));
    return sha256(JSON.stringify([RECIPE, scripts, process.arch])).slice(0, 16);
}
