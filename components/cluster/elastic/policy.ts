import { z } from "zod";
import { switchable } from "../../schema/switchable";

const seconds = (least: number): z.ZodInt => z.int().min(least, `must be at least ${least}`);
const percent = z.int().min(1, "must be from 1 to 99").max(99, "must be from 1 to 99");

export const loadSchema = z
    .strictObject({
        /** What is measured, as a share of what the pool's nodes can give. @default "cpu" */
        metric: z.enum(["cpu", "memory"]).default("cpu"),
        /** The time over which use is averaged. @default 300 */
        windowSeconds: seconds(10).default(300),
        /** The pool grows while its use is above this. @default 75 */
        upPercent: percent.default(75),
        /** The pool may shrink while its use is below this. @default 40 */
        downPercent: percent.default(40),
        /** The most nodes that one step adds or lets go. @default 1 */
        step: z.int().min(1, "must be at least 1").default(1),
        /** The least time between two steps. @default 300 */
        cooldownSeconds: seconds(0).default(300),
    })
    .refine(({ upPercent, downPercent }) => downPercent < upPercent, {
        path: ["downPercent"],
        error: "must be below upPercent; it is 40 unless given",
    });

export const healSchema = switchable(
    z.strictObject({
        /** How long a node must have been unready. Allow for a new node's start too. @default 600 */
        unreadySeconds: seconds(10).default(600),
        /** The time from the end of one repair to the start of the next. @default 300 */
        pauseSeconds: seconds(0).default(300),
        /**
         * Nothing is repaired while more than one node, and more than this share of the pool or of the cluster, is
         * unready. @default 40
         */
        maxUnreadyPercent: percent.default(40),
    }),
);
