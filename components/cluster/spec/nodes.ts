import { z } from "zod";
import { systemShape } from "../../machine/spec";
import { input } from "../../schema/input";
import { httpUrl } from "../../schema/names";
import { kubeletSettings } from "./kubelet";

export const release = z
    .string()
    .regex(/^\d+\.\d+\.\d+$/, "must be a full version such as 2.3.4")
    .optional();

const registry = z
    .string()
    .regex(/^(?:\*|[a-z0-9][-a-z0-9.]*(?::\d+)?)$/, "must be a registry such as registry.k8s.io, or *");

/** What every node of a cluster gets. A pool's packages, files and commands come after these. */
export const nodesSchema = z.strictObject({
    ...systemShape,
    /** Fields of KubeletConfiguration, such as `maxPods`. @default {} */
    kubelet: kubeletSettings.default({}),
    /** Where to get what would come from the internet. @default no mirrors */
    mirrors: z
        .strictObject({
            /** A web folder that holds each download as `<host>/<path>`. @default none */
            files: input(httpUrl).optional(),
            /** The URL of a mirror for each registry, or for `*`. @default {} */
            images: z
                .record(
                    registry,
                    input(httpUrl.refine((url) => !url.includes("@"), "must not hold a user name or password")),
                )
                .default({}),
        })
        .prefault({}),
    /** Pins the runtime. @default what the image has, or else the versions that suit `kubernetesVersion` */
    versions: z
        .strictObject({
            /** containerd. @default the image's, or else one that suits `kubernetesVersion` */
            containerd: release,
            /** runc. @default the image's, or else one that suits `kubernetesVersion` */
            runc: release,
            /** The reference CNI plugins. @default the image's, or else those that suit `kubernetesVersion` */
            cniPlugins: release,
        })
        .prefault({}),
    /** The metadata service, which pods on workers reach only from the host's network. @default ["169.254.169.254"] */
    metadataAddresses: z.array(z.ipv4("must be an IPv4 address")).default(["169.254.169.254"]),
});
