import { KubernetesApi } from "../../kubernetes/api";
import { controlPlaneNodes, deleteControlPlane, staticPods } from "../../kubernetes/control-planes";
import { Etcd, type EtcdMember, namesOfUnhealthy } from "./etcd";
import { type ControlPlaneInputs, patiently } from "./node";

const ETCD_URL = "kubeadm.kubernetes.io/etcd.advertise-client-urls";

/** etcd takes no new member while one is down, so a joining control plane first drops those that will not be back. */
export async function makeRoom(joining: ControlPlaneInputs): Promise<void> {
    const addresses = await patiently("the addresses of etcd", async () => {
        const others = (await etcdAddresses(joining)).filter((address) => address !== joining.address);
        if (others.length === 0) throw new Error("no other control plane has reported one");
        return others;
    });
    const etcd = new Etcd(joining, addresses);
    const members = await etcd.members();
    const stale = members.filter(
        (member) =>
            member.name === joining.name ||
            member.address === joining.address ||
            member.isLearner ||
            isDeadAndRetired(member, joining),
    );
    const down = namesOfUnhealthy(members.filter((member) => !stale.includes(member)));
    if (down) {
        throw new Error(
            `${joining.name} cannot join while etcd on ${down} is down. Repair that, or add it to controlPlane.retired.`,
        );
    }
    await drop(etcd, stale, joining);
}

/** No etcd is restarted while another is down, and the successor of that one joins only after the restart. */
export async function dropDeadAndRetired(via: ControlPlaneInputs): Promise<void> {
    // A change may be the repair of a control plane that does not answer, so that must not stop it.
    const found = await etcdAddresses(via)
        .then(async (addresses) => {
            const etcd = new Etcd(via, addresses);
            return { etcd, members: await etcd.members() };
        })
        .catch(() => undefined);
    if (!found) return;
    const dead = found.members.filter((member) => isDeadAndRetired(member, via));
    await drop(found.etcd, dead, via);
}

function isDeadAndRetired({ name, isHealthy }: EtcdMember, { peers }: ControlPlaneInputs): boolean {
    return !isHealthy && !peers?.includes(name);
}

async function etcdAddresses(via: ControlPlaneInputs): Promise<string[]> {
    const api = new KubernetesApi(via.api);
    const fromNodes = (await controlPlaneNodes(api)).flatMap((node) => node.status.addresses ?? []);
    // A Node has no addresses until its cloud controller has seen it.
    const fromPods = (await staticPods(api, { component: "etcd" })).map(
        ({ metadata }) => metadata.annotations?.[ETCD_URL],
    );
    const found = new Set([
        ...fromNodes.filter(({ type }) => type === "InternalIP").map(({ address }) => address),
        ...fromPods.flatMap((url) => (url ? [new URL(url).hostname] : [])),
    ]);
    return [...found];
}

async function drop(etcd: Etcd, members: EtcdMember[], via: ControlPlaneInputs): Promise<void> {
    const api = new KubernetesApi(via.api);
    for (const member of members) {
        await etcd.remove(member);
        if (member.name)
            await patiently(`the API, to delete ${member.name}`, () => deleteControlPlane(api, member.name));
    }
}
