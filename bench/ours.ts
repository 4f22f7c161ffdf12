// This project's program, through the Pulumi CLI.
import { statSync } from "node:fs";
import { findHost } from "../components/infrastructure/local/hosts";
import { hostFolder } from "../components/infrastructure/local/hosts/records";
import { Project } from "../test/support/project";
import { KUBERNETES_VERSION, secondsFor, type Shape } from "./measure";

function stackOf({ controlPlanes, workers }: Shape) {
    return {
        kubernetesVersion: KUBERNETES_VERSION,
        infrastructure: { local: { nodeCidr: "10.77.0.0/20" } },
        network: { podCidr: "10.244.0.0/14" },
        controlPlane: { count: controlPlanes },
        pools: { general: { count: workers } },
    };
}

/** Seconds for each step in the life of a cluster. */
export async function clusterLife(shape: Shape) {
    const project = await Project.create();
    const up = (workers: number) => {
        project.writeStack(stackOf({ ...shape, workers }));
        return secondsFor(() => project.pulumi("up", "--yes", "--skip-preview"));
    };
    try {
        const create = await up(shape.workers);
        // A host's folder is made as it starts.
        const hostStart = statSync(hostFolder(await findHost("control-plane-1"))).birthtimeMs;
        const ready = (await project.resources()).filter(({ type }) => type.endsWith(":Readiness"));
        return {
            create,
            hostsToReady: (Math.max(...ready.map(({ created }) => Date.parse(created))) - hostStart) / 1000,
            unchanged: await up(shape.workers),
            addWorker: await up(shape.workers + 1),
            removeWorker: await up(shape.workers),
            destroy: await secondsFor(() => project.pulumi("destroy", "--yes", "--skip-preview")),
        };
    } finally {
        await project.dispose();
    }
}

/** Seconds for the first preview of a cluster, or of an empty program. */
export async function firstPreview(shape?: Shape) {
    const project = await (shape ? Project.create() : Project.create(`require("@pulumi/pulumi");`));
    if (shape) project.writeStack(stackOf(shape));
    return secondsFor(() => project.pulumi("preview")).finally(() => project.dispose());
}
