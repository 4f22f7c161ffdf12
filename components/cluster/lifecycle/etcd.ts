import { waitFor } from "../../engine/wait";
import { controlPlaneJob, identityFiles } from "../../node/control-plane-jobs";
import { combine } from "../../node/job";
import { runJob } from "../../remote/run-job";
import { type ControlPlaneInputs, settingsOf } from "./node";

/** etcd refuses a change of membership until all members have been connected for 5 seconds. */
const CHANGE_SECONDS = 60;

export interface EtcdMember {
    id: string;
    /** Empty for a member that was announced but never started. */
    name: string;
    address: string;
    isLearner: boolean;
    isHealthy: boolean;
}

interface ListedMember {
    ID: string;
    name?: string;
    peerURLs: [string];
    isLearner?: boolean;
}

/** The members of etcd, as reached from one control plane's machine, which need not have joined yet. */
export class Etcd {
    constructor(
        private readonly via: ControlPlaneInputs,
        private readonly addresses: string[],
    ) {}

    async members(): Promise<EtcdMember[]> {
        const [reply, healthyUrls] = await this.call<{ members: ListedMember[] }>(
            "cluster/member/list",
            {},
            this.addresses,
        );
        return reply.members.map(({ ID, name = "", peerURLs, isLearner = false }) => {
            const address = new URL(peerURLs[0]).hostname;
            return { id: ID, name, address, isLearner, isHealthy: healthyUrls.includes(`https://${address}:2379`) };
        });
    }

    /** Removes one member, and confirms that it has gone. */
    remove({ id, name, address }: EtcdMember): Promise<void> {
        return waitFor(`etcd to drop ${name || address}`, CHANGE_SECONDS, async () => {
            const members = await this.members();
            if (!members.some((member) => member.id === id)) return;
            const staying = members
                .filter((member) => member.id !== id && member.isHealthy)
                .map((member) => member.address);
            await this.call("cluster/member/remove", { ID: id }, staying);
        });
    }

    private async call<T>(method: string, request: object, addresses: string[]): Promise<[T, string[]]> {
        const { controlPlane } = this.via;
        const job = combine(controlPlaneJob(settingsOf(this.via), controlPlane, "call-etcd"), {
            steps: [],
            values: { ETCD_METHOD: method, ETCD_REQUEST: JSON.stringify(request), ETCD_ADDRESSES: addresses },
            files: identityFiles(controlPlane.identity),
        });
        const [json = "", ...healthyUrls] = (await runJob(this.via, job)).split("\n");
        const reply = JSON.parse(json);
        if (reply.code) throw new Error(reply.message);
        return [reply, healthyUrls];
    }
}

/** Whether these members, by themselves, could agree on a write. */
export function haveQuorum(members: EtcdMember[]): boolean {
    const voters = members.filter((member) => !member.isLearner);
    return voters.filter((member) => member.isHealthy).length * 2 > voters.length;
}

export function namesOfUnhealthy(members: EtcdMember[]): string {
    return members.flatMap((member) => (member.isHealthy ? [] : [member.name])).join(" and ");
}
