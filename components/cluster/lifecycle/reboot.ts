import { waitFor } from "../../engine/wait";
import { KubernetesApi } from "../../kubernetes/api";
import { controlPlaneJob } from "../../node/control-plane-jobs";
import { runJob } from "../../remote/run-job";
import { type NodeInputs, settingsOf } from "./node";
import { waitUntilReady } from "./ready";
import { whileDrained } from "./while-drained";

const BOOT_SECONDS = 900;

export function reboot(member: NodeInputs): Promise<void> {
    const { name, controlPlane } = member;
    const currentBoot = (dialSeconds?: number): Promise<string> =>
        runJob(member, { steps: ["report-boot"] }, dialSeconds);
    return whileDrained(member, async () => {
        const before = await currentBoot();
        const job = controlPlane
            ? controlPlaneJob(settingsOf(member), controlPlane, "demand-spare", "stop-api-server", "reboot")
            : { steps: ["reboot"] };
        await runJob(member, job);
        await waitFor(`${name} to reboot`, BOOT_SECONDS, async () => {
            if ((await currentBoot(0)) === before) throw new Error("it has not gone down");
        });
        if (controlPlane)
            await runJob(member, controlPlaneJob(settingsOf(member), controlPlane, "await-control-plane"));
        await waitUntilReady(new KubernetesApi(member.api), name, "pods");
    });
}
