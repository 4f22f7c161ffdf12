import coerce from "semver/functions/coerce";
import lt from "semver/functions/lt";
import minor from "semver/functions/minor";
import { KubernetesApi } from "../../kubernetes/api";
import { staticPods } from "../../kubernetes/control-planes";
import { type Node, nodePath } from "../../kubernetes/objects";
import { upgradeJob } from "../../node/kubeadm-jobs";
import { runJob } from "../../remote/run-job";
import { type NodeInputs, patiently, settingsOf } from "./node";
import { waitUntilReady } from "./ready";
import { whileDrained } from "./while-drained";

/** Each node judges its own step, so an upgrade that stopped halfway cannot be followed by the next. */
export function upgradeRefusals(
    { name, kubernetesVersion: from }: NodeInputs,
    { kubernetesVersion: to }: NodeInputs,
): string[] {
    const change = `kubernetesVersion cannot go from ${from} to ${to} on ${name}`;
    if (lt(to, from)) return [`${change}: Kubernetes cannot be downgraded. Change it back.`];
    if (minor(to) > minor(from) + 1)
        return [`${change}: upgrade one minor version at a time, first to 1.${minor(from) + 1}.`];
    return [];
}

/** What only the live cluster can say against a version: an upgrade may have stopped before any node recorded it. */
export async function demandReachableVersion({ api: access, kubernetesVersion }: NodeInputs): Promise<void> {
    const api = new KubernetesApi(access);
    for (const { spec } of await patiently("the API", () => staticPods(api, { component: "kube-apiserver" }))) {
        const running = coerce(spec.containers[0]?.image.split(":").at(-1));
        if (running && lt(kubernetesVersion, running)) {
            throw new Error(
                `kubernetesVersion cannot go back to ${kubernetesVersion}: an API server runs ${running} already. Finish that upgrade.`,
            );
        }
    }

    // Outside nodes are not upgraded with the rest, and a kubelet may be at most three minors behind.
    const nodes = await patiently("the API", () => api.list<Node>("/api/v1/nodes"));
    const stale = nodes.filter(
        (node) => minor(kubeletVersionOf(node) ?? kubernetesVersion) < minor(kubernetesVersion) - 3,
    );
    if (stale.length === 0) return;
    const names = stale.map((node) => node.metadata.name).join(", ");
    throw new Error(
        `Nothing was upgraded: the kubelets of ${names} are too old for ${kubernetesVersion}. Replace them first.`,
    );
}

/** Upgrades the kubelet, and has kubeadm finish what else is due. A control plane's static pods come before this. */
export async function upgradeNode(member: NodeInputs): Promise<void> {
    const { name, kubernetesVersion } = member;
    const api = new KubernetesApi(member.api);
    if (member.controlPlane) {
        // kubeadm upgrades kube-proxy when these pods show every API server at one version.
        await patiently(`the API server of ${name} to show its version`, async () => {
            const images = (await staticPods(api, { node: name })).map((pod) => pod.spec.containers[0]?.image);
            if (!images.some((image) => image?.endsWith(`/kube-apiserver:v${kubernetesVersion}`)))
                throw new Error("it does not");
        });
    }
    await whileDrained(member, async () => {
        await runJob(member, upgradeJob(settingsOf(member), member.controlPlane));
        await patiently(`${name} to report its new version`, async () => {
            const node = await api.get<Node>(nodePath(name));
            if (kubeletVersionOf(node) !== kubernetesVersion) throw new Error(`it reports ${kubeletVersionOf(node)}`);
        });
        await waitUntilReady(api, name, "pods");
    });
}

export function kubeletVersionOf(node: Node): string | undefined {
    return coerce(node.status.nodeInfo.kubeletVersion)?.version;
}
