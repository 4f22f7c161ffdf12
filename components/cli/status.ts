import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { KubernetesApi } from "../kubernetes/api";
import { staticPods } from "../kubernetes/control-planes";
import { accessOf } from "../kubernetes/kubeconfig";
import type { Node } from "../kubernetes/objects";
import { type Command, UsageError } from "./command";
import { statusReport } from "./status-report";

export const command: Command = {
    usage: `Usage: pulumi-kubeadm status KUBECONFIG
       pulumi stack output kubeconfig --show-secrets | pulumi-kubeadm status -

Shows a cluster's nodes, their versions, etcd's health, when certificates expire, and the last backup.
Exits with 1 if something needs attention, and with 2 if the cluster cannot be asked.`,

    async run(args) {
        const [file, ...others] = parseArgs({ args, allowPositionals: true }).positionals;
        if (!file || others.length > 0) throw new UsageError("Name the stack's kubeconfig, or - for standard input.");
        const api = new KubernetesApi(accessOf(readFileSync(file === "-" ? 0 : file, "utf8")));
        const [nodes, etcdPods] = await Promise.all([
            api.list<Node>("/api/v1/nodes"),
            staticPods(api, { component: "etcd" }),
        ]);

        const { text, concerns } = statusReport(nodes, etcdPods, Date.now());
        console.log([text, ...concerns.map((concern) => `! ${concern}`)].join("\n"));
        return concerns.length > 0 ? 1 : 0;
    },
};
