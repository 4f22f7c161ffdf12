import { readFileSync } from "node:fs";
import { PermanentError, waitFor } from "../../engine/wait";
import { packageFile } from "../../package-file";
import { asRoot, type Remote } from "../../remote/run-job";
import { connect, execute, UnreachableError } from "../../remote/ssh";

const FACTS = [
    "owner",
    "tenancy",
    "trace",
    "leftover",
    "runtime",
    "missing",
    "architecture",
    "cores",
    "memory",
    "address",
    "port",
] as const;

/** What `survey.sh` found on a host. */
export type Facts = Record<(typeof FACTS)[number], string[]>;

/** These machines are up already, so this only has to outlast a hiccup. */
const PATIENCE_SECONDS = 15;
const SURVEY_SECONDS = 120;

export function hostScript(name: string): string {
    return readFileSync(packageFile("components", "infrastructure", "ssh", name), "utf8");
}

/** Looks at a host without changing it. A refused login is not tried again, since that gets an address banned. */
export async function survey({ name, ssh }: Remote): Promise<Facts> {
    let failure: unknown;
    const dial = (): ReturnType<typeof connect> =>
        connect(ssh).catch((error: Error) => {
            failure = error;
            throw error instanceof UnreachableError ? error : new PermanentError();
        });
    const client = await waitFor(name, PATIENCE_SECONDS, dial).catch(() => Promise.reject(failure));

    const { exitCode, stdout, stderr } = await execute(
        client,
        asRoot(ssh, `timeout ${SURVEY_SECONDS} bash -s`),
        Buffer.from(hostScript("survey.sh")),
    );
    if (exitCode !== 0)
        throw new Error(`${ssh.user}@${ssh.host} could not run bash as root: ${stderr.trim() || "it did not finish"}`);
    return parseFacts(stdout);
}

export function parseFacts(text: string): Facts {
    const lines = text.split("\n");
    const valuesOf = (fact: string): string[] =>
        lines.filter((line) => line.startsWith(`${fact} `)).map((line) => line.slice(fact.length + 1));
    return Object.fromEntries(FACTS.map((fact) => [fact, valuesOf(fact)])) as Facts;
}
