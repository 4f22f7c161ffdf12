import { changed, defineProvider } from "../engine/provider";
import { combine, type Job } from "../node/job";
import { runtimeJob, type RuntimeSettings } from "../node/runtime-job";
import { systemJob, type SystemSettings } from "../node/system-job";
import { type Remote, runJob } from "../remote/run-job";

export interface SetupInputs extends Remote {
    machineId: string;
    system: SystemSettings;
    /** Present if the machine is to be a node. */
    node?: { clusterId: string; runtime: RuntimeSettings };
}

/** Installs and configures a machine's software. It never starts or restarts a kubelet, so all machines do it at once. */
export const provider = defineProvider<SetupInputs>({
    replaceOn: ["machineId"],
    async create(inputs) {
        await runJob(inputs, combine({ steps: ["retire-boot-key"] }, setupJob(inputs)));
    },
    async update(olds, news) {
        if (changed(olds, news, ["system", "node"]).length > 0) await runJob(news, setupJob(news, olds.system));
    },
});

function setupJob({ name, system, node }: SetupInputs, previous?: SystemSettings): Job {
    if (!node) return systemJob(system, previous);
    const claim = { steps: ["claim"], values: { OWNER: `node ${name} of cluster ${node.clusterId}` } };
    return combine(claim, systemJob(system, previous), runtimeJob(node.runtime));
}
