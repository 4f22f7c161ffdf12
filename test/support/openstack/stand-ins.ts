import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { hostImage } from "../../../components/infrastructure/local/hosts";
import { Layer } from "../../../components/infrastructure/local/image/layer";
import { factsFor } from "../../../components/node/versions";
import type { Project } from "../project";

const PROGRAM = "openstack-cloud-controller-manager";

/** A build of the real cloud controller. No registry that CI reaches serves it. */
export const REAL_CONTROLLER = process.env.OPENSTACK_CLOUD_CONTROLLER;

/** An archive with the image that the DaemonSet names: the real program if it is given, or else one that sleeps. */
export async function controllerImage(project: Project, kubernetesVersion: string) {
    const layer = new Layer(project.path("controller-image"), hostImage().root);
    project.write("sleeper", "#!/usr/bin/dash\ntrap exit TERM\nsleep 86400 & wait\n");
    await layer.addPrograms("/usr/bin/dash", "/usr/bin/sleep");
    await layer.add(`bin/${PROGRAM}`, REAL_CONTROLLER ?? project.path("sleeper"));
    await chmod(join(project.path("controller-image"), "files/bin", PROGRAM), 0o755);
    return layer.pack([`registry.k8s.io/provider-os/${PROGRAM}:v${factsFor(kubernetesVersion).openStack}`]);
}

/** The folder of the real Cinder chart if it is given, or else of one that holds nothing. */
export function cinderChart(project: Project) {
    project.write("cinder/Chart.yaml", "apiVersion: v2\nname: openstack-cinder-csi\nversion: 0.0.0\n");
    return process.env.OPENSTACK_CINDER_CHART ?? project.path("cinder");
}
