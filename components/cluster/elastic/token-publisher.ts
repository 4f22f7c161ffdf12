import { defineProvider } from "../../engine/provider";
import { systemdUnit } from "../../node/runtime-job";
import { type Remote, runJob } from "../../remote/run-job";

const FAREWELL_DIAL_SECONDS = 10;

export interface TokenPublisherInputs extends Remote {
    machineId: string;
    /** See `ElasticSite.publishToken`. */
    program: string;
}

/** Has a control plane keep a short-lived join token published, for nodes that start while Pulumi is not running. */
export const provider = defineProvider<TokenPublisherInputs>({
    replaceOn: ["machineId"],
    create: start,
    async update(olds, news) {
        if (olds.program !== news.program) await start(news);
    },
    async delete(remote) {
        // The machine may be dead. If it is not, its tokens only go on expiring unread.
        await runJob(remote, { steps: ["stop-token-publisher"] }, FAREWELL_DIAL_SECONDS).catch(() => {});
    },
});

async function start(inputs: TokenPublisherInputs): Promise<void> {
    await runJob(inputs, {
        steps: ["start-token-publisher"],
        files: [
            { path: "/usr/local/sbin/publish-join-token", content: inputs.program, mode: 0o700 },
            systemdUnit("join-token-publisher.service"),
        ],
    });
}
