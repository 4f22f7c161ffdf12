import { z } from "zod";
import { input } from "../../schema/input";
import { httpUrl } from "../../schema/names";

const key = input(
    z
        .string()
        .trim()
        .regex(/^[!-~]+$/, "must be printable text without spaces"),
);

const s3 = z.strictObject({
    /** The service's URL, without the bucket, such as `https://s3.example.org`. */
    endpoint: input(httpUrl),
    /** It must exist. Each cluster keeps to the folder `<name>-<id>/` in it. */
    bucket: input(z.string().regex(/^[a-z0-9][-a-z0-9.]{1,61}[a-z0-9]$/, "must be the name of a bucket")),
    /** The region that requests are signed for. @default "us-east-1" */
    region: z
        .string()
        .regex(/^[-\w]+$/, "must be a region such as eu-west-1")
        .default("us-east-1"),
    /** It needs to list the bucket, and to get, put and delete objects. */
    accessKeyId: key,
    /** It is stored as a secret. */
    secretAccessKey: key,
});

export const backupSchema = z.strictObject({
    /** When each control plane takes a snapshot, as a systemd calendar event. @default "00/6:00", every six hours */
    schedule: z
        .string()
        .regex(/^[-\w*:/.,~ +]+$/, "must be a systemd calendar event such as hourly or 00/6:00")
        .refine(
            (event) => event.trim().split(/ +/).length < 5,
            "is cron's form; write it as systemd does, such as 00/6:00",
        )
        .default("00/6:00"),
    /** How many snapshots each disk, and the bucket, keeps. @default 8 */
    keep: z.int().min(1, "must be at least 1").max(500, "must be at most 500").default(8),
    /**
     * S3-compatible storage that gets a copy. Without one, the backups are lost with the control planes.
     * @default none
     */
    s3: s3.optional(),
});

export const restoreSchema = z
    .strictObject({
        /** A backup on the machine that runs Pulumi. @default none; give this or `object` */
        file: z.string().min(1, "must be the path of a file").optional(),
        /** The name of a backup in the bucket, or `latest`. @default none; give this or `file` */
        object: z
            .string()
            .regex(
                /^(?:latest|etcd-\d{8}T\d{6}Z\.db\.gz)$/,
                "must be latest, or a name such as etcd-20270102T060000Z.db.gz",
            )
            .optional(),
    })
    .refine(({ file, object }) => (file === undefined) !== (object === undefined), "must have either file or object");
