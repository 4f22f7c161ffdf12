import { CONTROL_PLANE_LABEL } from "../kubernetes/control-planes";
import { NAME_LABEL, type Node, type Pod, POOL_LABEL, readyCondition } from "../kubernetes/objects";

const DAY_MS = 86_400_000;
/** Renewal starts 90 days ahead, so this little time left means that it has been failing. */
const WORRYING_DAYS = 60;

export function statusReport(nodes: Node[], etcdPods: Pod[], now: number): { text: string; concerns: string[] } {
    const concerns: string[] = [];
    const isReady = (object: Node | Pod | undefined): boolean =>
        object !== undefined && readyCondition(object)?.status === "True";
    const noted = (node: Node, key: string): number =>
        Date.parse(node.metadata.annotations?.[`pulumi-kubeadm/${key}`] ?? "") - now;

    const nodeRows = nodes.map((node) => {
        const { metadata, spec, status } = node;
        if (!isReady(node)) concerns.push(`${metadata.name} is not ready.`);
        const state = `${isReady(node) ? "Ready" : "NotReady"}${spec.unschedulable ? ", cordoned" : ""}`;
        return [
            namesOf(node),
            metadata.labels?.[POOL_LABEL] ?? "-",
            state,
            status.nodeInfo.kubeletVersion.replace(/^v/, ""),
        ];
    });
    const controlPlaneRows = nodes
        .filter((node) => node.metadata.labels?.[CONTROL_PLANE_LABEL] !== undefined)
        .map((node) => {
            const { name } = node.metadata;
            const healthy = isReady(node) && isReady(etcdPods.find((pod) => pod.spec.nodeName === name));
            const expiry = noted(node, "certificates-expire");
            if (!healthy) concerns.push(`etcd on ${name} is not healthy.`);
            if (expiry < WORRYING_DAYS * DAY_MS)
                concerns.push(`The certificates of ${name} expire ${relative(expiry)}.`);
            const failure = noted(node, "backup-failed");
            if (!Number.isNaN(failure))
                concerns.push(
                    `The backup on ${name} failed ${relative(failure)}; see its /var/log/pulumi-kubeadm.log.`,
                );
            return [
                namesOf(node),
                healthy ? "healthy" : "down",
                ...[expiry, noted(node, "last-backup"), noted(node, "last-upload")].map(relative),
            ];
        });

    const text = [
        table([["NODE", "POOL", "STATE", "VERSION"], ...nodeRows]),
        table([["CONTROL PLANE", "ETCD", "CERTIFICATES EXPIRE", "LAST BACKUP", "LAST UPLOAD"], ...controlPlaneRows]),
    ].join("\n\n");
    return { text, concerns };
}

function namesOf({ metadata: { name, labels } }: Node): string {
    return labels?.[NAME_LABEL] ? `${name} (${labels[NAME_LABEL]})` : name;
}

function relative(ms: number): string {
    if (Number.isNaN(ms)) return "-";
    const [unit, size] =
        Math.abs(ms) >= 2 * DAY_MS
            ? (["day", DAY_MS] as const)
            : Math.abs(ms) >= 7_200_000
              ? (["hour", 3_600_000] as const)
              : (["minute", 60_000] as const);
    return new Intl.RelativeTimeFormat("en").format(Math.trunc(ms / size), unit);
}

function table(rows: string[][]): string {
    const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
    return rows
        .map((row) =>
            row
                .map((cell, column) => cell.padEnd(widths[column] ?? 0))
                .join("   ")
                .trimEnd(),
        )
        .join("\n");
}
