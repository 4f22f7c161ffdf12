import { z } from "zod";
import { chartOverridesSchema } from "../../addons/helm/spec";
import { cidr, isCidr, overlaps, prefixLength } from "../../schema/cidr";
import { dnsName } from "../../schema/names";
import type { Problem } from "../../schema/problems";

const DEFAULT_RANGES = { podCidr: "10.244.0.0/16", serviceCidr: "10.96.0.0/12" };

function sized(largest: number, smallest: number): z.ZodString {
    return cidr.refine(
        (range) => !isCidr(range) || (prefixLength(range) >= largest && prefixLength(range) <= smallest),
        `must be between a /${largest} and a /${smallest}`,
    );
}

/** The ranges, the domain and `cni` cannot change once the cluster exists. */
export const networkSchema = z.strictObject({
    /** The addresses of pods. Each node takes a /24 of it. @default "10.244.0.0/16" */
    podCidr: sized(8, 24).default(DEFAULT_RANGES.podCidr),
    /** The addresses of Services. @default "10.96.0.0/12" */
    serviceCidr: sized(12, 27).default(DEFAULT_RANGES.serviceCidr),
    /** The DNS domain of Services. @default "cluster.local" */
    dnsDomain: dnsName.default("cluster.local"),
    /** The pod network. With `none`, nodes stay unready until you install one. @default the infrastructure's */
    cni: z.enum(["cilium", "calico", "flannel", "native", "none"]).optional(),
    /** The MTU of the machines' network; pods get 50 less. @default the infrastructure's, or else each node's own */
    mtu: z.int().min(576, "must be at least 576").max(65535, "must be at most 65535").optional(),
    /** Another source or more values for the pod network's chart. @default none */
    helm: chartOverridesSchema.optional(),
    /** With Calico, its second chart, which comes from where `helm` says. @default "crd.projectcalico.org.v1" */
    crdChart: z.string().min(1, "must not be empty").optional(),
});

/** Works on unparsed arguments, so that an overlap is reported together with whatever else is wrong. */
export function overlapProblems(
    network: z.input<typeof networkSchema> | undefined,
    nodeCidrs: Record<string, string>,
): Problem[] {
    const taken = Object.entries(nodeCidrs)
        .filter(([, range]) => isCidr(range))
        .map(([path, range]) => ({ name: `infrastructure.${path.replace(/^infrastructure\./, "")}`, range }));
    const problems: Problem[] = [];
    for (const key of ["podCidr", "serviceCidr"] as const) {
        const range = network?.[key] ?? DEFAULT_RANGES[key];
        if (!isCidr(range)) continue;
        for (const other of taken.filter((it) => overlaps(range, it.range))) {
            const message = `${range} overlaps ${other.name} (${other.range}); move one of them`;
            problems.push({ path: ["network", key], message });
        }
        taken.push({ name: `network.${key}`, range });
    }
    return problems;
}
