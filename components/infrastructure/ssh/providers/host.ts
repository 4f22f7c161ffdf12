import { randomUUID } from "node:crypto";
import { changed, defineProvider, UNKNOWN } from "../../../engine/provider";
import { ownerOf } from "../../../machine/setup";
import type { NodeFile } from "../../../node/job";
import { runJob } from "../../../remote/run-job";
import { connect, UnreachableError, WrongHostKeyError } from "../../../remote/ssh";
import { type Candidate, objections, RESET_COMMAND, unfitError } from "../fitness";
import { hostScript, survey } from "../survey";

const ABANDON = "PULUMI_KUBEADM_ABANDON_HOSTS";

export interface HostInputs extends Candidate {
    clusterId: string;
}

export interface HostOutputs {
    /** Also kept on the host. It is new each time that a host is taken, so no older resource can reset it. */
    tenancy: string;
}

/**
 * One host's time as one node: it is taken before anything is installed, and reset after the node has left. It is
 * never replaced, since that would give up a working machine before its successor had been seen.
 */
export const provider = defineProvider<HostInputs, HostOutputs>({
    refusals({ name, address }, news) {
        return [address, UNKNOWN].includes(news.address)
            ? []
            : [`The address of ${name} cannot change from ${address} to ${news.address}. ${howToReplace(name)}`];
    },
    async create(host) {
        const { name, clusterId } = host;
        const facts = await survey(host);
        const reasons = objections(host, clusterId, facts);
        if (reasons.length === 0 && facts.trace.length > 0) {
            reasons.push(`it still holds an earlier ${name}. If that node is gone, run ${RESET_COMMAND} on the host`);
        }
        if (reasons.length > 0) throw unfitError(reasons.map((reason) => `${name}: ${reason}`));

        const tenancy = randomUUID();
        const values = { OWNER: ownerOf(name, clusterId), TENANCY: tenancy, RESET_COMMAND };
        await runJob(host, { steps: ["claim", "adopt"], values, files: [resetScript()] });
        return { tenancy };
    },
    // A login is saved only once it has worked, since a destroy has no other.
    async update(olds, news) {
        if (changed<HostInputs>(olds, news, ["ssh"]).length === 0) return;
        if (!(await survey(news)).tenancy.includes(olds.tenancy)) {
            throw new Error(
                `The machine at ${news.ssh.host} is not the one that was ${news.name}. ${howToReplace(news.name)}`,
            );
        }
    },
    async read(host) {
        // A host that cannot be reached says nothing about its node.
        const facts = await survey(host).catch(() => undefined);
        return facts && !facts.tenancy.includes(host.tenancy) ? "gone" : {};
    },
    async delete(host) {
        try {
            await release(host);
        } catch (error) {
            if (process.env[ABANDON] === "true") return warnNotReset(host, error as Error);
            const reason = (error as Error).message;
            throw new Error(
                `Could not reset ${host.name}: ${reason}\nTo leave the host as it is, set ${ABANDON}=true.`,
            );
        }
    },
});

function howToReplace(name: string): string {
    return `A node keeps its machine: list ${name} under retired and run pulumi up; then add the host under the next free name.`;
}

function resetScript(): NodeFile {
    return { path: RESET_COMMAND, content: hostScript("reset.sh"), mode: 0o700 };
}

async function release(host: HostInputs & HostOutputs): Promise<void> {
    // A bastion that is down says nothing about the hosts behind it, so its failure is not taken for theirs.
    if (host.ssh.bastion) await connect(host.ssh.bastion);
    const facts = await survey(host).catch((error: Error) => {
        if (error instanceof UnreachableError || error instanceof WrongHostKeyError) return warnNotReset(host, error);
        throw error;
    });
    if (!facts?.tenancy.includes(host.tenancy)) return;
    await runJob(host, {
        steps: ["release"],
        values: { TENANCY: host.tenancy, RESET_COMMAND },
        files: [resetScript()],
    });
}

function warnNotReset({ name, role }: HostInputs, { message }: Error): undefined {
    const secrets = role === "control-plane" ? "the cluster's CA keys and etcd data" : "a node's credentials";
    console.warn(
        `warning: ${name} was not reset: ${message}\nIts disk may still hold ${secrets}. Wipe it, or run ${RESET_COMMAND} on it.`,
    );
}
