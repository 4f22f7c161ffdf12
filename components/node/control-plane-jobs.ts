import { componentFiles, type ControlPlaneSettings, ENCRYPTION_CONFIG } from "./control-plane-components";
import { bundleOf, combine, type Job, type NodeFile, nodeScript, PRIVATE } from "./job";
import { initConfig, type Registration } from "./kubeadm-config";
import { systemdUnit } from "./runtime-job";
import { toYaml } from "./yaml";

interface Authority {
    certificate: string;
    key: string;
}

/** What makes a cluster the same cluster. Only control planes ever see it. */
export interface ClusterIdentity {
    ca: Authority;
    etcdCa: Authority;
    frontProxyCa: Authority;
    serviceAccount: { publicKey: string; key: string };
    /** 32 bytes, in base64. */
    encryptionKey: string;
}

export interface BackupSettings {
    schedule: string;
    keep: number;
    s3?: {
        endpoint: string;
        bucket: string;
        folder: string;
        region: string;
        accessKeyId: string;
        secretAccessKey: string;
    };
}

export interface ControlPlaneRole {
    settings: ControlPlaneSettings;
    identity: ClusterIdentity;
    backup: BackupSettings;
}

/** A job of these steps, with all that the control plane's libraries read. */
export function controlPlaneJob(node: Registration, { settings, backup }: ControlPlaneRole, ...steps: string[]): Job {
    const { s3 } = backup;
    return {
        steps,
        libraries: ["kubeadm", "etcd", "static-pods", "backups"],
        values: {
            NODE_NAME: node.name,
            NODE_ADDRESS: node.address,
            KUBERNETES_VERSION: settings.kubernetesVersion,
            BACKUP_SCHEDULE: backup.schedule,
            BACKUPS_KEPT: backup.keep,
            S3_BUCKET_URL: s3 ? `${s3.endpoint.replace(/\/+$/, "")}/${s3.bucket}` : "",
            S3_FOLDER: s3?.folder ?? "",
            S3_REGION: s3?.region ?? "",
            // Quoted for curl's config file, whose escapes are JSON's for all that a key may hold.
            S3_CREDENTIALS: JSON.stringify(s3 ? `${s3.accessKeyId}:${s3.secretAccessKey}` : ""),
        },
        files: [
            { path: "/etc/kubernetes/control-plane.yaml", content: initConfig(node, settings), mode: PRIVATE },
            { path: "/etc/kubernetes/api-names", content: settings.apiServer.names.join("\n") },
            ...Object.values(componentFiles(settings)),
        ],
    };
}

/** Leaves on the node the jobs that its timers run. Adds to a `controlPlaneJob`. */
export function upkeepJob(node: Registration, role: ControlPlaneRole): Job {
    const scheduled = (step: string, when: string): NodeFile[] => [
        ...bundleOf(controlPlaneJob(node, role, step)).map(({ path, content }) => ({
            path: `/var/lib/pulumi-kubeadm/jobs/${step}/${path}`,
            content,
            mode: PRIVATE,
        })),
        {
            path: `/etc/systemd/system/pulumi-kubeadm@${step}.timer`,
            content: `[Timer]\n${when}\n\n[Install]\nWantedBy=timers.target\n`,
        },
    ];
    return {
        steps: ["start-upkeep"],
        files: [
            { path: "/etc/kubernetes/node.env", content: `NODE_NAME=${node.name}\nNODE_ADDRESS=${node.address}\n` },
            { path: "/usr/local/sbin/approve-kubelet-certificates", content: nodeScript("approver.sh"), mode: 0o755 },
            systemdUnit("kubelet-certificate-approver.service"),
            systemdUnit("pulumi-kubeadm@.service"),
            ...scheduled("back-up", `OnCalendar=${role.backup.schedule}\nPersistent=true`),
            ...scheduled("renew-certificates", "OnActiveSec=2min\nOnUnitInactiveSec=1h"),
        ],
    };
}

/** Changes a live control plane. etcd is left alone unless asked, as kubeadm writes a joined member's manifest differently. */
export function rewriteJob(node: Registration, role: ControlPlaneRole, withEtcd: boolean): Job {
    return combine(controlPlaneJob(node, role, "rewrite-control-plane"), {
        steps: [],
        values: { REWRITE_ETCD: withEtcd },
    });
}

export function identityFiles({
    ca,
    etcdCa,
    frontProxyCa,
    serviceAccount,
    encryptionKey,
}: ClusterIdentity): NodeFile[] {
    const folder = "/etc/kubernetes/pki";
    const encryption = {
        apiVersion: "apiserver.config.k8s.io/v1",
        kind: "EncryptionConfiguration",
        resources: [
            { resources: ["secrets"], providers: [{ secretbox: { keys: [{ name: "key1", secret: encryptionKey }] } }] },
        ],
    };
    return [
        ...Object.entries({ ca, "etcd/ca": etcdCa, "front-proxy-ca": frontProxyCa }).flatMap(([name, authority]) => [
            { path: `${folder}/${name}.crt`, content: authority.certificate },
            { path: `${folder}/${name}.key`, content: authority.key, mode: PRIVATE },
        ]),
        { path: `${folder}/sa.pub`, content: serviceAccount.publicKey },
        { path: `${folder}/sa.key`, content: serviceAccount.key, mode: PRIVATE },
        { path: ENCRYPTION_CONFIG, content: toYaml(encryption), mode: PRIVATE },
    ];
}
