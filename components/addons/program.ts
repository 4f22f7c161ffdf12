import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import * as k8s from "@pulumi/kubernetes";
import type * as pulumi from "@pulumi/pulumi";
import { packageFile } from "../package-file";
import { containerEnv } from "./flags";

export const NODE_IMAGE = "docker.io/library/node:24.12.0-alpine";

const FILE = "main.bundle.cjs";

export interface ProgramRequest {
    /** Of its container, and the start of its ConfigMap's. */
    name: string;
    namespace: pulumi.Input<string>;
    /** Where its `main.program.ts` is, below `components`. */
    folder: string;
    /** Any image that has `node` 20 or later on its path. */
    image?: pulumi.Input<string>;
    env?: Record<string, pulumi.Input<string> | undefined>;
}

/** A pod that has both runs the program. */
export interface Program {
    volume: k8s.types.input.core.v1.Volume;
    container: Omit<k8s.types.input.core.v1.Container, "volumeMounts"> & {
        volumeMounts: k8s.types.input.core.v1.VolumeMount[];
    };
}

/** Brings a program of this package to a cluster in a ConfigMap, so that nobody has to build or publish an image. */
export function createProgram(
    resourceName: string,
    { name, namespace, folder, image = NODE_IMAGE, env = {} }: ProgramRequest,
    opts: pulumi.CustomResourceOptions,
): Program {
    const code = readFileSync(packageFile("dist/components", folder, FILE), "utf8");
    // New code has a new name, which restarts its pods.
    const metadata = { name: `${name}-${createHash("sha256").update(code).digest("hex").slice(0, 10)}`, namespace };
    const map = new k8s.core.v1.ConfigMap(
        `${resourceName}-program`,
        { metadata, immutable: true, data: { [FILE]: code } },
        opts,
    );
    const mount = { name: `${name}-program`, mountPath: "/program", readOnly: true };
    return {
        volume: { name: mount.name, configMap: { name: map.metadata.name } },
        container: {
            name,
            image,
            command: ["node", `${mount.mountPath}/${FILE}`],
            env: containerEnv(env),
            volumeMounts: [mount],
            resources: { requests: { cpu: "20m", memory: "100Mi" } },
            securityContext: {
                runAsUser: 65532,
                runAsNonRoot: true,
                allowPrivilegeEscalation: false,
                readOnlyRootFilesystem: true,
                capabilities: { drop: ["ALL"] },
                seccompProfile: { type: "RuntimeDefault" },
            },
        },
    };
}
