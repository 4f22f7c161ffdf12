import { changed, defineProvider } from "../engine/provider";
import { combine, type Job } from "../node/job";
import { runtimeJob, type RuntimeSettings } from "../node/runtime-job";
import { systemJob, type SystemSettings } from "../node/system-job";
import { type Remote, runJob } from "../remote/run-job";

export interface SetupInputs extends Remote {
    machineId: string;
    /** Set on a machine that this library did not boot. */
    adopted?: true;
    system: SystemSettings;
    /** Present if the machine is to be a node. */
    node?: { clusterId: string; runtime: RuntimeSettings };
}

/** Installs and configures a machine's software. It never starts or restarts a kubelet, so all machines do it at once. */
export const provider = defineProvider<SetupInputs>({
    replaceOn: ["machineId"],
    untracked: ["ssh", "secrets"],
    async create(inputs) {
        await runJob(inputs, combine({ steps: inputs.adopted ? [] : ["retire-boot-key"] }, setupJob(inputs)));
    },
    async update(olds, news) {
        if (changed(olds, news, ["system", "node"]).length > 0) await runJob(news, setupJob(news, olds.system));
    },
});

/** What a node's machine records as its owner. */
export function ownerOf(name: string, clusterId: string): string {
    return `node ${name} of cluster ${clusterId}`;
}

function setupJob({ name, adopted, system, node }: SetupInputs, previous?: SystemSettings): Job {
    const job = systemJob(system, previous);
    // Such a machine has its own accounts. One that happens to be called "ops" must not get sudo unasked.
    if (adopted && [system, previous].every((settings) => !settings?.adminUser.sshKeys.length)) {
        job.steps = job.steps.filter((step) => step !== "admin-user");
    }
    if (!node) return job;
    const claim = { steps: ["claim"], values: { OWNER: ownerOf(name, node.clusterId) } };
    return combine(claim, job, runtimeJob(node.runtime));
}
