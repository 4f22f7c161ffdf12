import { createHash } from "node:crypto";
import { DEFAULT_AUDIT_POLICY } from "./audit-policy";
import { type NodeFile, PRIVATE } from "./job";
import { toYaml } from "./yaml";

type Args = Record<string, string>;

export interface OidcSettings {
    issuerUrl: string;
    clientId: string;
    usernameClaim?: string;
    usernamePrefix?: string;
    groupsClaim?: string;
    groupsPrefix?: string;
    caCertificate?: string;
}

/** What all control planes of a cluster have in common. */
export interface ControlPlaneSettings {
    clusterName: string;
    kubernetesVersion: string;
    /** `host:port`, as the nodes reach it. */
    endpoint: string;
    /** How long the endpoint takes to stop sending to an API server that is no longer ready. */
    failoverSeconds: number;
    network: { podCidr: string; serviceCidr: string; dnsDomain: string; allocatePodCidrs: boolean };
    hasCloudController: boolean;
    apiServer: { names: string[]; args: Args; oidc?: OidcSettings; auditPolicy?: object };
    controllerManager: { args: Args };
    scheduler: { args: Args; config?: object };
    etcd: { args: Args; version?: string };
}

export const CONFIG_FOLDER = "/etc/kubernetes/config";
export const ENCRYPTION_CONFIG = "/etc/kubernetes/pki/encryption.yaml";
const AUDIT_LOG_FOLDER = "/var/log/kubernetes/audit";

/** The parts of kubeadm's ClusterConfiguration that describe the static pods. */
export function componentSettings(settings: ControlPlaneSettings): object {
    const { apiServer, controllerManager, scheduler, etcd } = settings;
    const files = componentFiles(settings);
    return {
        apiServer: {
            certSANs: [...new Set(apiServer.names)],
            extraArgs: argList({
                profiling: "false",
                "encryption-provider-config": ENCRYPTION_CONFIG,
                "kubelet-certificate-authority": "/etc/kubernetes/pki/ca.crt",
                "audit-policy-file": files.auditPolicy.path,
                "audit-log-path": `${AUDIT_LOG_FOLDER}/audit.log`,
                "audit-log-maxsize": "100",
                "audit-log-maxbackup": "10",
                "audit-log-maxage": "30",
                // A stopping API server serves on until the load balancer has dropped it, then ends its watches.
                "shutdown-delay-duration": `${settings.failoverSeconds}s`,
                "shutdown-send-retry-after": "true",
                "shutdown-watch-termination-grace-period": "2s",
                "oidc-issuer-url": apiServer.oidc?.issuerUrl,
                "oidc-client-id": apiServer.oidc?.clientId,
                "oidc-username-claim": apiServer.oidc?.usernameClaim,
                "oidc-username-prefix": apiServer.oidc?.usernamePrefix,
                "oidc-groups-claim": apiServer.oidc?.groupsClaim,
                "oidc-groups-prefix": apiServer.oidc?.groupsPrefix,
                "oidc-ca-file": files.oidcCa?.path,
                ...apiServer.args,
            }),
            extraVolumes: [
                volume("config", `${CONFIG_FOLDER}/apiserver`),
                volume("audit-log", AUDIT_LOG_FOLDER, false),
            ],
        },
        controllerManager: {
            extraArgs: argList({
                profiling: "false",
                // At the default of 20 requests a second, starting the controllers alone takes 5 seconds.
                "kube-api-qps": "200",
                "kube-api-burst": "400",
                "allocate-node-cidrs": String(settings.network.allocatePodCidrs),
                "cloud-provider": settings.hasCloudController ? "external" : undefined,
                ...controllerManager.args,
            }),
        },
        scheduler: {
            extraArgs: argList({ profiling: "false", config: files.schedulerConfig?.path, ...scheduler.args }),
            extraVolumes: files.schedulerConfig && [volume("config", `${CONFIG_FOLDER}/scheduler`)],
        },
        etcd: { local: { imageTag: etcd.version, extraArgs: argList(etcd.args) } },
    };
}

/** The files that the static pods read. */
export function componentFiles({ apiServer, scheduler }: ControlPlaneSettings): {
    auditPolicy: NodeFile;
    oidcCa?: NodeFile;
    schedulerConfig?: NodeFile;
} {
    const oidcCa = apiServer.oidc?.caCertificate;
    const auditPolicy = {
        apiVersion: "audit.k8s.io/v1",
        kind: "Policy",
        ...(apiServer.auditPolicy ?? DEFAULT_AUDIT_POLICY),
    };
    const schedulerConfig = {
        apiVersion: "kubescheduler.config.k8s.io/v1",
        kind: "KubeSchedulerConfiguration",
        enableProfiling: false,
        ...scheduler.config,
        clientConnection: {
            ...(scheduler.config as { clientConnection?: object } | undefined)?.clientConnection,
            kubeconfig: "/etc/kubernetes/scheduler.conf",
        },
    };
    return {
        auditPolicy: namedByContent("apiserver/audit-policy", toYaml(auditPolicy)),
        ...(oidcCa && { oidcCa: namedByContent("apiserver/oidc-ca", oidcCa) }),
        ...(scheduler.config && { schedulerConfig: namedByContent("scheduler/config", toYaml(schedulerConfig)) }),
    };
}

/** New content gives a new path, so a new manifest, so a restart of just the component that reads it. */
function namedByContent(name: string, content: string): NodeFile {
    const digest = createHash("sha256").update(content).digest("hex").slice(0, 12);
    return { path: `${CONFIG_FOLDER}/${name}.${digest}`, content, mode: PRIVATE };
}

function argList(args: Record<string, string | undefined>): object[] {
    // The kubelet would expand $(NAME) in a container's command, and turn $$ into $.
    return Object.entries(args).flatMap(([name, value]) =>
        value === undefined ? [] : [{ name, value: value.replaceAll("$", () => "$$") }],
    );
}

function volume(name: string, path: string, readOnly = true): object {
    return { name, hostPath: path, mountPath: path, readOnly, pathType: "DirectoryOrCreate" };
}
