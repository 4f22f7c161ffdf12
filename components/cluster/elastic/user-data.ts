import { gzipSync } from "fflate";
import { parseTaint } from "../../kubernetes/marks";
import { bundleOf, combine, type Job, type NodeFile } from "../../node/job";
import { joinJob } from "../../node/kubeadm-jobs";
import { runtimeJob, type RuntimeSettings, systemdUnit } from "../../node/runtime-job";
import { systemJob, type SystemSettings } from "../../node/system-job";
import { toYaml } from "../../node/yaml";

const FOLDER = "/var/lib/pulumi-kubeadm-boot";
const UNIT = "join-cluster.service";

/** All that an elastic node is told. */
export interface ElasticNode {
    system: SystemSettings;
    runtime: RuntimeSettings;
    kubelet: object;
    labels: Record<string, string>;
    taints: string[];
    hasCloudController: boolean;
    server: string;
    caCertificate: string;
    /** See `ElasticSite.identify`. */
    identify: string;
}

/** Gzipped cloud-config. Node's own zlib gives other bytes on another processor, which would show as a diff. */
export function elasticUserData(node: ElasticNode): Buffer {
    return Buffer.from(gzipSync(Buffer.from(elasticCloudConfig(node)), { level: 9, mtime: 0 }));
}

/** A service does the work, since installing packages waits for cloud-init to end, and a failure needs another try. */
export function elasticCloudConfig(node: ElasticNode): string {
    const job = bootJob(node);
    const files: NodeFile[] = [
        ...bundleOf(job).map((file) => ({ ...file, path: `${FOLDER}/bundle/${file.path}` })),
        { path: `${FOLDER}/steps`, content: `STEPS=${job.steps.join(" ")}\n` },
        systemdUnit(UNIT),
    ];
    return `#cloud-config\n${toYaml({
        ssh_pwauth: false,
        write_files: files.map(({ path, content, mode = 0o644 }) => ({
            path,
            permissions: `0${mode.toString(8)}`,
            content,
        })),
        runcmd: [["systemctl", "enable", "--now", "--no-block", UNIT]],
    })}`;
}

/** The jobs of any other node, with blanks that the step `identify` fills in. */
function bootJob({ system, runtime, labels, taints, server, caCertificate, identify, ...node }: ElasticNode): Job {
    const settings = {
        ...node,
        name: "@NODE_NAME@",
        address: "@NODE_ADDRESS@",
        providerId: "@PROVIDER_ID@",
        kubernetesVersion: runtime.kubernetesVersion,
        ownLabels: labels,
        taints: taints.map(parseTaint),
    };
    return combine(
        systemJob(system),
        runtimeJob(runtime),
        { steps: ["identify"], files: [{ path: "/identify", content: identify, mode: 0o700 }] },
        joinJob(settings, { server, caCertificate, token: "@JOIN_TOKEN@" }),
    );
}
