import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { hostImage } from "../../components/infrastructure/local/hosts";
import { addNetfilterTools } from "../../components/infrastructure/local/image/container-images";
import { Layer } from "../../components/infrastructure/local/image/layer";
import { cachePath } from "../../components/infrastructure/local/system/files";
import type { Project } from "./project";

/** A path among what slow/upstream.prepare.sh has built. */
export const built = (...path: string[]) => cachePath("upstream", ...path);

export const CHARTS = {
    flannel: built("flannel/chart/kube-flannel"),
    metricsServer: built("metrics-server/charts/metrics-server"),
};

const chartFile = (chart: string, file: string) => parse(readFileSync(join(chart, file), "utf8"));

/** Stands in for Flannel's CNI plugin, whose module we cannot fetch: it hands flanneld's lease to `bridge`. */
const CNI_PLUGIN = `#!/bin/sh -e
[ "$CNI_COMMAND" != VERSION ] || exec /opt/cni/bin/bridge
. /run/flannel/subnet.env
exec /opt/cni/bin/bridge <<END
{"cniVersion": "0.3.1", "name": "cbr0", "type": "bridge", "mtu": $FLANNEL_MTU, "isDefaultGateway": true,
 "hairpinMode": true, "ipam": {"type": "host-local", "subnet": "\${FLANNEL_SUBNET%.*}.0/\${FLANNEL_SUBNET#*/}"}}
END
`;

/** One archive for both images that Flannel's chart names. */
export async function flannelImage(project: Project) {
    const { root } = hostImage();
    const layer = new Layer(project.path("flannel-image"), root);
    writeFileSync(project.path("flannel"), CNI_PLUGIN, { mode: 0o755 });
    await layer.add("flannel", project.path("flannel"));
    await layer.add("opt/bin/flanneld", built("bin/flannel"));
    await layer.add("opt/bin/install-conf", built("bin/install_conf"));
    await layer.addPrograms("/usr/bin/cp");
    await addNetfilterTools(layer, root);
    const { image, flannel_cni: plugin } = chartFile(CHARTS.flannel, "values.yaml").flannel;
    return layer.pack([image, plugin.image].map(({ repository, tag }) => `${repository}:${tag}`));
}

export async function metricsServerImage(project: Project) {
    const layer = new Layer(project.path("metrics-server-image"), hostImage().root);
    await layer.add("metrics-server", built("bin/metrics-server"));
    const { repository } = chartFile(CHARTS.metricsServer, "values.yaml").image;
    const { appVersion } = chartFile(CHARTS.metricsServer, "Chart.yaml");
    return layer.pack([`${repository}:v${appVersion}`], { Entrypoint: ["/metrics-server"] });
}
