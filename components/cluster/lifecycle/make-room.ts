import { KubernetesApi } from "../../kubernetes/api";
import { controlPlaneNodes, deleteControlPlane, staticPods } from "../../kubernetes/control-planes";
import { Etcd, namesOfUnhealthy } from "./etcd";
import { type ControlPlaneInputs, patiently } from "./node";

const ETCD_URL = "kubeadm.kubernetes.io/etcd.advertise-client-urls";

/** etcd takes no new member while one is down, so a joining control plane first drops those that will not be back. */
export async function makeRoom(joining: ControlPlaneInputs): Promise<void> {
    const api = new KubernetesApi(joining.api);
    const addresses = await patiently("the addresses of etcd", async () => {
        const fromNodes = (await controlPlaneNodes(api)).flatMap((node) => node.status.addresses ?? []);
        // A Node has no addresses until its cloud controller has seen it.
        const fromPods = (await staticPods(api, { component: "etcd" })).map(
            ({ metadata }) => metadata.annotations?.[ETCD_URL],
        );
        const found = new Set([
            ...fromNodes.filter(({ type }) => type === "InternalIP").map(({ address }) => address),
            ...fromPods.flatMap((url) => (url ? [new URL(url).hostname] : [])),
        ]);
        found.delete(joining.address);
        if (found.size === 0) throw new Error("no other control plane has reported one");
        return [...found];
    });

    const etcd = new Etcd(joining, addresses);
    const members = await etcd.members();
    const stale = members.filter(
        ({ name, address, isLearner, isHealthy }) =>
            name === joining.name ||
            address === joining.address ||
            isLearner ||
            (!isHealthy && !joining.peers?.includes(name)),
    );
    const down = namesOfUnhealthy(members.filter((member) => !stale.includes(member)));
    if (down) {
        throw new Error(
            `${joining.name} cannot join while etcd on ${down} is down. Repair that, or add it to controlPlane.retired.`,
        );
    }
    for (const member of stale) {
        await etcd.remove(member);
        if (member.name)
            await patiently(`the API, to delete ${member.name}`, () => deleteControlPlane(api, member.name));
    }
}
