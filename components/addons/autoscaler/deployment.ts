import { createHash } from "node:crypto";
import type * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { containerArgs, containerEnv } from "../flags";
import type { Backend } from "./backend";
import { type AutoscalerSpec, imageOf } from "./spec";
import { tuningFlags } from "./tuning";

const HEALTH_PORT = 8085;

const CONFIG_ANNOTATION = "pulumi-kubeadm/cloud-config";
const CONFIG_MOUNT = { name: "config", mountPath: "/config", readOnly: true };
const CONFIG_VOLUME = {
    name: CONFIG_MOUNT.name,
    downwardAPI: {
        items: [{ path: "cloud.conf", fieldRef: { fieldPath: `metadata.annotations['${CONFIG_ANNOTATION}']` } }],
    },
};

export const statusMapOf = (name: string): string => `${name}-status`;

export function deploymentSpec(spec: AutoscalerSpec, backend: Backend): k8s.types.input.apps.v1.DeploymentSpec {
    const { name, namespace, hostNetwork, nodeSelector, tolerations } = spec;
    const labels = { "app.kubernetes.io/name": "cluster-autoscaler", "app.kubernetes.io/instance": name };
    const flags = {
        ...backend.flags,
        "cloud-config": backend.config && `${CONFIG_MOUNT.mountPath}/cloud.conf`,
        namespace,
        "leader-elect-resource-name": name,
        "status-config-map-name": statusMapOf(name),
        ...tuningFlags(spec),
        "startup-taint": spec.startupTaints,
        ...spec.args,
    };
    const { config, sidecar } = backend;
    const mounts = [...(config ? [CONFIG_MOUNT] : []), ...(sidecar?.mounts ?? [])];
    const volumes = [...(config ? [CONFIG_VOLUME] : []), ...(sidecar?.volumes ?? [])];
    const container = {
        name: "cluster-autoscaler",
        image: imageOf(spec),
        command: ["/cluster-autoscaler"],
        args: containerArgs(flags),
        env: containerEnv({ ...backend.env, ...spec.env }),
        envFrom: backend.secretEnv && [{ secretRef: { name } }],
        volumeMounts: mounts.length > 0 ? mounts : undefined,
        resources: { requests: { cpu: "100m", memory: "300Mi" } },
        livenessProbe: {
            httpGet: { path: "/health-check", port: HEALTH_PORT },
            timeoutSeconds: 5,
            failureThreshold: 6,
        },
        // No user ID, which OpenShift chooses itself.
        securityContext: {
            runAsNonRoot: true,
            allowPrivilegeEscalation: false,
            readOnlyRootFilesystem: true,
            capabilities: { drop: ["ALL"] },
            seccompProfile: { type: "RuntimeDefault" },
        },
    };
    // A change to either restarts it.
    const annotations = {
        ...(backend.secretEnv && { "pulumi-kubeadm/keys": digestOf(backend.secretEnv) }),
        ...(backend.config && { [CONFIG_ANNOTATION]: backend.config }),
    };
    return {
        replicas: 1,
        // On the host's network two could not share a node.
        strategy: { type: "Recreate" },
        selector: { matchLabels: labels },
        template: {
            metadata: { labels, ...(Object.keys(annotations).length > 0 && { annotations }) },
            spec: {
                serviceAccountName: name,
                priorityClassName: "system-cluster-critical",
                // It must be able to add the nodes that the cluster's DNS is waiting for.
                dnsPolicy: "Default",
                hostNetwork: hostNetwork || undefined,
                nodeSelector,
                tolerations,
                containers: sidecar ? [container, sidecar.container] : [container],
                volumes: volumes.length > 0 ? volumes : undefined,
            },
        },
    };
}

function digestOf(secrets: Record<string, pulumi.Input<string>>): pulumi.Output<string> {
    const digest = pulumi.jsonStringify(secrets).apply((json) => createHash("sha256").update(json).digest("hex"));
    return pulumi.unsecret(digest);
}
