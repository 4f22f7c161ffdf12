import { z } from "zod";
import { cidr, isCidr, overlaps, prefixLength } from "../../schema/cidr";
import { IMAGE_KINDS } from "./image/recipe";

const SPECIAL_RANGES = ["0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3"];

const nodeCidr = cidr.superRefine((range, context) => {
    if (!isCidr(range)) return;
    if (prefixLength(range) < 8 || prefixLength(range) > 28) return context.addIssue("must be from a /8 to a /28");
    const special = SPECIAL_RANGES.find((other) => overlaps(range, other));
    if (special) context.addIssue(`overlaps ${special}, which is not for hosts: use a range such as 10.77.0.0/24`);
});

export const localSchema = z.strictObject({
    /**
     * The hosts' addresses. It must overlap none of this machine's routes, and cannot change later.
     * @default "10.77.0.0/24"
     */
    nodeCidr: nodeCidr.default("10.77.0.0/24"),
    /**
     * The image of new machines that name none: `kubernetes` has the runtime and Kubernetes installed, `bare` has not.
     * @default "kubernetes"
     */
    image: z.enum(IMAGE_KINDS).default("kubernetes"),
    /**
     * Files written by `docker save`, or OCI archives, whose images every host gets. Hosts cannot pull any.
     * @default []
     */
    imageArchives: z.array(z.string().min(1, "must be the path of a file")).default([]),
});

export type LocalInfrastructureArgs = z.input<typeof localSchema>;
export type LocalSpec = z.output<typeof localSchema>;
