import { z } from "zod";
import { isPlainObject } from "../../schema/parse";

/** Fields that the cluster sets itself, and the argument to use instead. */
const MANAGED_FIELDS: Record<string, string> = {
    clusterDomain: "network.dnsDomain",
    registerWithTaints: "taints",
};

/** The only fields that are text and may look like a number. */
const NUMERIC_TEXT = ["containerLogMaxSize", "reservedSystemCPUs", "providerID"];
/** Maps whose quantities must be text, although `cpu: 1` is how everybody writes one. */
const QUANTITIES = ["systemReserved", "kubeReserved", "evictionHard", "evictionSoft", "evictionMinimumReclaim"];
const DURATION = /^(?!evictionMaxPodGracePeriod$).*(?:Period|PeriodCriticalPods|Frequency|Timeout|Interval|GCAge)$/;

const field = z.string().superRefine((name, context) => {
    if (!/^[a-z][A-Za-z0-9]*$/.test(name)) context.addIssue("must be a KubeletConfiguration field such as maxPods");
    else if (Object.hasOwn(MANAGED_FIELDS, name)) context.addIssue(`is set by ${MANAGED_FIELDS[name]}`);
});

/** Why the kubelet could not read this value, and so would not start. */
function objectionTo(name: string, value: unknown): string | undefined {
    const isBare = /^(?:-?\d+|true|false)$/.test(typeof value === "object" ? "" : String(value));
    if (DURATION.test(name)) return isBare ? "needs a unit, as in 30s" : undefined;
    const isQuoted = isBare && typeof value === "string" && !NUMERIC_TEXT.includes(name);
    return isQuoted ? "must not be quoted, or the kubelet cannot start" : undefined;
}

function asKubeletReads(name: string, value: unknown): unknown {
    const text = (it: unknown): unknown => (typeof it === "number" ? String(it) : it);
    if (NUMERIC_TEXT.includes(name)) return text(value);
    if (!QUANTITIES.includes(name) || !isPlainObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, quantity]) => [key, text(quantity)]));
}

export const kubeletSettings = z
    .record(field, z.unknown())
    .superRefine((settings, context) => {
        for (const [name, value] of Object.entries(settings)) {
            const message = objectionTo(name, value);
            if (message) context.addIssue({ code: "custom", path: [name], message });
        }
    })
    .overwrite((settings) =>
        Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, asKubeletReads(name, value)])),
    );
