import { buffer } from "node:stream/consumers";
import { pack } from "tar-stream";
import { waitFor } from "../engine/wait";
import { bundleOf, type Job, type NodeFile } from "../node/job";
import { redact } from "./redact";
import { connect, execute } from "./ssh";
import type { SshTarget } from "./target";

/** A machine to run jobs on. */
export interface Remote {
    name: string;
    ssh: SshTarget;
    /** Text that must not show when a job's log is quoted. */
    secrets?: string[];
}

const DIAL_SECONDS = 60;

/**
 * Runs a job as root and returns what its steps reported. Everything travels on standard input, so that no value
 * shows in a process list, and lands in memory-backed /run.
 */
export async function runJob(remote: Remote, job: Job, dialSeconds = DIAL_SECONDS): Promise<string> {
    const { name, ssh, secrets = [] } = remote;
    const client = await waitFor(`SSH on ${name}`, dialSeconds, () => connect(ssh));
    const unpackAndRun = `d=$(mktemp -d -p /run) && tar -xmpC "$d" && exec bash "$d/run.sh" ${job.steps.join(" ")}`;
    const command = asRoot(ssh, `sh -c '${unpackAndRun}'`);
    const { exitCode, stdout, stderr } = await execute(client, command, await archive(bundleOf(job)));
    if (exitCode === 0) return stdout.trim();
    const reason = exitCode === undefined ? `the connection broke during ${job.steps.join(", ")}` : stderr.trim();
    throw new Error(`On ${name} (${ssh.host}), ${redact(reason, secrets)}`);
}

/** Writes a file that may be too large for a job, readable by root alone. `path` is the library's, never a user's. */
export async function upload({ name, ssh }: Remote, content: Buffer, path: string): Promise<void> {
    const command = asRoot(ssh, `install -D -m 600 /dev/stdin ${path}`);
    const { exitCode, stderr } = await execute(await connect(ssh), command, content);
    if (exitCode !== 0) throw new Error(`On ${name} (${ssh.host}), writing ${path} failed: ${stderr.trim()}`);
}

export function asRoot({ user }: SshTarget, command: string): string {
    return user === "root" ? command : `sudo -n ${command}`;
}

function archive(files: NodeFile[]): Promise<Buffer> {
    const tar = pack();
    for (const { path, content, mode } of files) tar.entry({ name: path, mode }, content);
    tar.finalize();
    return buffer(tar);
}
