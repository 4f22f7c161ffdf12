import { Semaphore } from "async-mutex";
import { defineProvider, UNKNOWN } from "../../../engine/provider";
import { type Candidate, objections, unfitError } from "../fitness";
import { survey } from "../survey";

const SURVEYS_AT_ONCE = 64;

export interface InventoryInputs {
    clusterId: string;
    /** The hosts of the control plane and the pools, by node name. */
    hosts: Record<string, Candidate>;
}

/** Sees all hosts together. Each host waits for it, so none is changed unless all the new ones are fit. */
export const provider = defineProvider<InventoryInputs>({
    refusals(olds, news) {
        const formerNames = new Map(
            Object.values(olds.hosts).flatMap((host) => marksOf(host).map((mark) => [mark, host.name])),
        );
        const controlPlaneAddresses = new Set(
            Object.values(olds.hosts).flatMap(({ role, address }) => (role === "control-plane" ? [address] : [])),
        );
        return Object.values(news.hosts).flatMap((host) => {
            const { name } = host;
            // A reinstalled control plane may take its predecessor's address, since it removes that one before it joins.
            const isReinstalled = host.role === "control-plane" && controlPlaneAddresses.has(host.address);
            const former = (isReinstalled ? [host.ssh.hostKey] : marksOf(host))
                .map((mark) => formerNames.get(mark) ?? name)
                .find((other) => other !== name);
            return former
                ? `The host of ${former} cannot become ${name} in one step. Remove ${former} and run pulumi up, which drains and resets the host; then add it as ${name}.`
                : [];
        });
    },
    create: (inputs) => checkNew({}, inputs),
    update: (olds, news) => checkNew(olds.hosts, news),
});

/** What no two nodes may share, even for the moment between a join and a removal. */
function marksOf({ address, ssh }: Candidate): string[] {
    return [address, ssh.hostKey].filter((mark) => mark !== UNKNOWN);
}

async function checkNew(known: InventoryInputs["hosts"], { clusterId, hosts }: InventoryInputs): Promise<void> {
    const turns = new Semaphore(SURVEYS_AT_ONCE);
    const check = async (host: Candidate): Promise<string[]> => {
        const reasons = await turns
            .runExclusive(() => survey(host))
            .then((facts) => objections(host, clusterId, facts))
            .catch((error: Error) => [error.message]);
        return reasons.map((reason) => `${host.name}: ${reason}`);
    };
    const added = Object.values(hosts).filter(({ name }) => !Object.hasOwn(known, name));
    const lines = (await Promise.all(added.map(check))).flat();
    if (lines.length > 0) throw unfitError(lines);
}
