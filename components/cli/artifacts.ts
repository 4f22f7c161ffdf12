import { parseArgs } from "node:util";
import { kubernetesVersion } from "../cluster/spec/cluster";
import { release } from "../cluster/spec/nodes";
import { downloadsFor } from "../node/downloads";
import { type Command, UsageError } from "./command";

export const command: Command = {
    usage: `Usage: pulumi-kubeadm artifacts KUBERNETES_VERSION [--arch amd64|arm64]
           [--containerd VERSION] [--runc VERSION] [--cni-plugins VERSION]

Prints the URL of every file that a node downloads, for a mirror to fetch. The options match nodes.versions.`,

    async run(args) {
        const text = { type: "string" } as const;
        const options = { arch: { ...text, default: "amd64" }, containerd: text, runc: text, "cni-plugins": text };
        const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
        const version = kubernetesVersion.safeParse(positionals.join(" "));
        if (!version.success) throw new UsageError(`The Kubernetes version ${version.error.issues[0]?.message}.`);
        if (!["amd64", "arm64"].includes(values.arch)) throw new UsageError("--arch must be amd64 or arm64.");
        for (const option of ["containerd", "runc", "cni-plugins"] as const) {
            const { error } = release.safeParse(values[option]);
            if (error) throw new UsageError(`--${option} ${error.issues[0]?.message}.`);
        }

        const downloads = downloadsFor(version.data, values.arch, { ...values, cniPlugins: values["cni-plugins"] });
        for (const { url, checksumUrl } of Object.values(downloads)) console.log(`${url}\n${checksumUrl}`);
        return 0;
    },
};
