import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { ON_CONTROL_PLANES } from "../placement";
import type { TasCertificates } from "./certificates";
import { NAMESPACE, POLICY_GROUP, POLICY_PLURAL, TAS_PORT, TAS_SERVICE } from "./names";
import { grant } from "./rbac";
import type { TasSpec } from "./spec";

const labels = { "app.kubernetes.io/name": "telemetry-aware-scheduling" };
const metadata = { name: TAS_SERVICE, namespace: NAMESPACE, labels };
const USER = 10001;

/** All that TAS calls. Intel's role also lets it change pods and policies. */
const RULES = [
    { apiGroups: [POLICY_GROUP], resources: [POLICY_PLURAL], verbs: ["list", "watch"] },
    { apiGroups: ["custom.metrics.k8s.io"], resources: ["*"], verbs: ["get"] },
    { apiGroups: [""], resources: ["nodes"], verbs: ["list", "patch"] },
];

/** Runs TAS. The Service is done when TAS answers behind it. */
export function createServer(
    name: string,
    spec: TasSpec,
    { authority, tas }: TasCertificates,
    opts: pulumi.CustomResourceOptions,
): k8s.core.v1.Service {
    const after = (...dependsOn: pulumi.Resource[]): pulumi.CustomResourceOptions =>
        pulumi.mergeOptions(opts, { dependsOn });
    // Pulumi names it anew whenever it changes, which restarts TAS, which reads it only once.
    const secret = (
        purpose: string,
        type: string,
        stringData: Record<string, pulumi.Input<string>>,
    ): k8s.core.v1.Secret =>
        new k8s.core.v1.Secret(`${name}-${purpose}`, { metadata: { namespace: NAMESPACE }, type, stringData }, opts);

    const tls = secret("tls", "kubernetes.io/tls", {
        "ca.crt": authority,
        "tls.crt": tas.certificate,
        "tls.key": tas.key,
    });
    const login =
        spec.imageCredentials &&
        secret("registry", "kubernetes.io/dockerconfigjson", {
            ".dockerconfigjson": pulumi
                .secret(spec.imageCredentials)
                .apply(({ registry, ...user }) => JSON.stringify({ auths: { [registry]: user } })),
        });
    const account = new k8s.core.v1.ServiceAccount(name, { metadata }, opts);
    const rights = grant(name, TAS_SERVICE, RULES, opts);

    const deployment = new k8s.apps.v1.Deployment(
        name,
        {
            metadata,
            spec: {
                replicas: spec.replicas ?? 1,
                selector: { matchLabels: labels },
                template: { metadata: { labels }, spec: podSpec(spec, tls, login) },
            },
        },
        after(account, rights),
    );
    return new k8s.core.v1.Service(
        name,
        { metadata, spec: { clusterIP: spec.clusterIp, selector: labels, ports: [{ name: "https", port: TAS_PORT }] } },
        after(deployment),
    );
}

function podSpec(
    { image, syncSeconds }: TasSpec,
    tls: k8s.core.v1.Secret,
    login?: k8s.core.v1.Secret,
): k8s.types.input.core.v1.PodSpec {
    const apart = { topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: labels } };
    return {
        serviceAccountName: TAS_SERVICE,
        // Its token can change any Node, so it stays off the machines that run workloads.
        ...ON_CONTROL_PLANES,
        affinity: {
            podAntiAffinity: {
                preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: apart }],
            },
        },
        priorityClassName: "system-cluster-critical",
        imagePullSecrets: login && [{ name: login.metadata.name }],
        securityContext: {
            runAsNonRoot: true,
            runAsUser: USER,
            runAsGroup: USER,
            seccompProfile: { type: "RuntimeDefault" },
        },
        volumes: [{ name: "tls", secret: { secretName: tls.metadata.name } }],
        containers: [
            {
                name: "tas",
                image,
                args: [
                    `--port=${TAS_PORT}`,
                    `--syncPeriod=${syncSeconds}s`,
                    "--cacert=/tls/ca.crt",
                    "--cert=/tls/tls.crt",
                    "--key=/tls/tls.key",
                    "--v=2",
                ],
                volumeMounts: [{ name: "tls", mountPath: "/tls", readOnly: true }],
                // TAS listens before it has read any metric, and until then lets every node pass.
                readinessProbe: { tcpSocket: { port: TAS_PORT }, initialDelaySeconds: syncSeconds + 2 },
                // Time to take a deleted policy's labels off the nodes, when both go in one run.
                lifecycle: { preStop: { sleep: { seconds: 3 } } },
                resources: { requests: { cpu: "50m", memory: "64Mi" }, limits: { memory: "512Mi" } },
                securityContext: {
                    allowPrivilegeEscalation: false,
                    readOnlyRootFilesystem: true,
                    capabilities: { drop: ["ALL"] },
                },
            },
        ],
    };
}
