import { setTimeout as sleep } from "node:timers/promises";
import { defineProvider } from "../../engine/provider";
import { KubernetesApi } from "../../kubernetes/api";
import { controlPlaneNodes, deleteControlPlane } from "../../kubernetes/control-planes";
import { controlPlaneJob } from "../../node/control-plane-jobs";
import { runJob } from "../../remote/run-job";
import { connect } from "../../remote/ssh";
import type { SshTarget } from "../../remote/target";
import { Etcd, type EtcdMember, haveQuorum, namesOfUnhealthy } from "./etcd";
import { type ControlPlaneInputs, patiently, settingsOf } from "./node";
import { whileDrained } from "./while-drained";

export interface Seat {
    name: string;
    machineId: string;
    address: string;
    ssh: SshTarget;
}

export interface QuorumInputs {
    /** That of the `Roster`. */
    revision: number;
    /** The control planes that there should be, by host name. */
    seats: Record<string, Seat>;
    /** Any one of them, for what they all have in common. */
    common: ControlPlaneInputs;
    restore?: string;
}

const FAREWELL_DIAL_SECONDS = 5;

/**
 * Takes unwanted control planes out of etcd, one at a time, once the new ones have joined. Their own deletes could
 * not do it: those know no surviving peer, and their machines may be dead.
 */
export const provider = defineProvider<QuorumInputs>({
    untracked: ["common"],
    refusals(olds, news) {
        const replaced = replacedHosts(olds, news);
        const isRestore = news.restore && news.restore !== olds.restore;
        if (replaced.length * 2 < Object.keys(olds.seats).length || isRestore) return [];
        return [
            `Replacing the machines of ${replaced.join(", ")} would lose etcd's quorum. ` +
                "If they are running, list them in controlPlane.retired, so that new ones join first. " +
                "If they are lost, set controlPlane.restore to a backup.",
        ];
    },
    async create(inputs) {
        const api = new KubernetesApi(inputs.common.api);
        const nodes = await patiently("the API", () => controlPlaneNodes(api));
        if (nodes.length > Object.keys(inputs.seats).length) await dismissOthers(inputs, []);
    },
    async update(olds, news) {
        // Where the cloud names the nodes, a replaced machine leaves a member of another name behind.
        if (olds.revision !== news.revision || replacedHosts(olds, news).length > 0)
            await dismissOthers(news, Object.values(olds.seats));
    },
});

function replacedHosts(olds: QuorumInputs, news: QuorumInputs): string[] {
    return Object.entries(olds.seats).flatMap(([host, { machineId }]) =>
        (news.seats[host]?.machineId ?? machineId) === machineId ? [] : [host],
    );
}

async function dismissOthers({ seats, common }: QuorumInputs, formerSeats: Seat[]): Promise<void> {
    const wanted = Object.values(seats);
    const via = await Promise.any(wanted.map(async (seat) => (await connect(seat.ssh)) && seat)).catch(() => {
        throw new Error(
            "No control plane was removed: none of those that would stay answers, so etcd would lose its quorum.",
        );
    });
    const etcd = new Etcd({ ...common, ...via }, [via.address, ...wanted.map((seat) => seat.address)]);
    const members = await etcd.members();
    const staying = members.filter((member) => wanted.some((seat) => seat.name === member.name));
    const leaving = members.filter((member) => !staying.includes(member));
    const [dismissed] = Object.entries(seats).find(([, seat]) => !members.some(({ name }) => name === seat.name)) ?? [];
    if (dismissed) {
        throw new Error(
            `An earlier run took ${dismissed} out of etcd. List it in controlPlane.retired, so that a new one joins.`,
        );
    }
    if (leaving.length > 0 && !haveQuorum(staying)) {
        throw new Error(
            `No control plane was removed: etcd on ${namesOfUnhealthy(staying)} is down, so the rest would have no quorum.`,
        );
    }

    // The load balancer must have noticed a newcomer before it loses the others.
    const hasNewcomers = wanted.some((seat) => !formerSeats.some(({ machineId }) => machineId === seat.machineId));
    if (hasNewcomers && leaving.some((member) => member.isHealthy))
        await sleep(common.controlPlane.settings.failoverSeconds * 1000);

    // The dead go first, which only strengthens the quorum.
    for (const member of leaving.toSorted((a, b) => Number(a.isHealthy) - Number(b.isHealthy))) {
        const seat = formerSeats.find(({ name }) => name === member.name);
        await dismiss(etcd, member, { ...common, name: member.name, ...seat }, seat !== undefined);
    }
}

async function dismiss(etcd: Etcd, member: EtcdMember, node: ControlPlaneInputs, hasLogin: boolean): Promise<void> {
    if (!member.name) return etcd.remove(member);
    await whileDrained(node, async () => {
        if (hasLogin && member.isHealthy) {
            // A courtesy to clients. Removal never needs the departing machine.
            const job = controlPlaneJob(settingsOf(node), node.controlPlane, "stop-api-server");
            await runJob(node, job, FAREWELL_DIAL_SECONDS).catch(() => {});
        }
        await etcd.remove(member);
        await patiently(`the API, to delete ${node.name}`, () =>
            deleteControlPlane(new KubernetesApi(node.api), node.name),
        );
    });
}
