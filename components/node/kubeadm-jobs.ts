import { createHash } from "node:crypto";
import { kubeconfig } from "../kubernetes/kubeconfig";
import { controlPlaneJob, type ControlPlaneRole, identityFiles, upkeepJob } from "./control-plane-jobs";
import { combine, type Job, type NodeFile, PRIVATE } from "./job";
import { DISCOVERY_KUBECONFIG, initConfig, joinConfig, type Registration } from "./kubeadm-config";
import { toYaml } from "./yaml";

const KUBEADM_CONFIG = "/etc/kubernetes/kubeadm.yaml";

export interface NodeSettings extends Registration {
    kubernetesVersion: string;
    /** Fields of KubeletConfiguration. */
    kubelet: object;
    providerId?: string;
    cniConfig?: string;
}

export interface JoinTicket {
    server: string;
    caCertificate: string;
    token: string;
}

export function initJob(node: NodeSettings, role: ControlPlaneRole, beforeKubeadm = ""): Job {
    const config = { path: KUBEADM_CONFIG, content: initConfig(node, role.settings), mode: PRIVATE };
    const values = {
        KUBEADM_OPTIONS: ["--skip-token-print", "--skip-phases=addon,show-join-command"],
        AFTER_KUBEADM: "install_addons",
    };
    const init = combine(enrolJob("init", node, role, [config]), { steps: [], values });
    return asControlPlane(init, node, role, beforeKubeadm);
}

/** `kubeadm init` on the data of a backup: the bucket's `object`, or else a file that has been uploaded. */
export function restoreJob(node: NodeSettings, role: ControlPlaneRole, id: string, object: string): Job {
    return combine(initJob(node, role, "restore_snapshot"), {
        steps: [],
        values: { RESTORE_ID: id, RESTORE_OBJECT: object },
    });
}

export function joinJob(node: NodeSettings, ticket: JoinTicket, role?: ControlPlaneRole): Job {
    const join = enrolJob("join", node, role, [
        { path: KUBEADM_CONFIG, content: joinConfig(node, role !== undefined), mode: PRIVATE },
        { path: DISCOVERY_KUBECONFIG, content: kubeconfig({ name: "discovery", ...ticket }), mode: PRIVATE },
    ]);
    return role ? asControlPlane(join, node, role, "prepare_join") : join;
}

/** Restarts the kubelet with new settings. */
export function kubeletJob(node: NodeSettings): Job {
    return { steps: ["restart-kubelet"], files: [kubeletSettings(node)] };
}

export function upgradeJob(node: NodeSettings, role?: ControlPlaneRole): Job {
    const upgrade = {
        steps: ["upgrade"],
        values: { KUBERNETES_VERSION: node.kubernetesVersion },
        files: [kubeletSettings(node)],
    };
    return combine(upgrade, role ? controlPlaneJob(node, role, "restart-everything") : { steps: ["restart-kubelet"] });
}

/** `beforeKubeadm` names a function of the control plane's libraries. */
function asControlPlane(enrol: Job, node: NodeSettings, role: ControlPlaneRole, beforeKubeadm: string): Job {
    const identity = { steps: [], values: { BEFORE_KUBEADM: beforeKubeadm }, files: identityFiles(role.identity) };
    return combine(enrol, identity, controlPlaneJob(node, role), upkeepJob(node, role));
}

function enrolJob(
    verb: "init" | "join",
    node: NodeSettings,
    role: ControlPlaneRole | undefined,
    files: NodeFile[],
): Job {
    const settings = JSON.stringify([node.kubernetesVersion, node.kubelet, role?.settings]);
    const cni = node.cniConfig ? [{ path: "/etc/cni/net.d/10-native.conflist", content: node.cniConfig }] : [];
    return {
        steps: ["discard-attempt", "enrol"],
        values: {
            KUBEADM_VERB: verb,
            KUBEADM_OPTIONS: [],
            KUBERNETES_VERSION: node.kubernetesVersion,
            SETTINGS_DIGEST: createHash("sha256").update(settings).digest("hex"),
        },
        files: [...files, ...cni, kubeletSettings(node)],
    };
}

function kubeletSettings({ kubelet, providerId }: NodeSettings): NodeFile {
    return {
        path: "/etc/kubernetes/kubelet.conf.d/50-settings.conf",
        content: toYaml({
            apiVersion: "kubelet.config.k8s.io/v1beta1",
            kind: "KubeletConfiguration",
            providerID: providerId,
            ...kubelet,
        }),
    };
}
