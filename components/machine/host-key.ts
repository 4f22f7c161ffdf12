import { defineProvider } from "../engine/provider";
import { waitFor } from "../engine/wait";
import { runJob } from "../remote/run-job";
import { connect } from "../remote/ssh";
import type { SshTarget } from "../remote/target";

const BOOT_SECONDS = 600;

export interface HostKeyInputs {
    name: string;
    machineId: string;
    /** Pinned to the key that the machine got in its user-data. */
    ssh: SshTarget;
}

export interface HostKeyOutputs {
    publicKey: string;
}

/**
 * Waits for a new machine to boot, and learns a host key that it made itself. The boot key is retired only by the
 * next resource, once this one is in the state: a run that is killed in between can then still log in.
 */
export const provider = defineProvider<HostKeyInputs, HostKeyOutputs>({
    replaceOn: ["machineId"],
    untracked: ["name", "ssh"],
    async create({ name, ssh }) {
        // Until cloud-init has run, sshd may present the image's key, so here a wrong key is worth another try.
        await waitFor(`${name} to boot`, BOOT_SECONDS, () =>
            connect(ssh).catch((error: Error) => Promise.reject(new Error(error.message))),
        );
        const publicKey = await runJob({ name, ssh }, { steps: ["make-host-key"] });
        (await connect(ssh)).end();
        return { publicKey };
    },
});
