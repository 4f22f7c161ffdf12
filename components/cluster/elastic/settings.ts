import * as pulumi from "@pulumi/pulumi";
import { ELASTIC_LABEL, POOL_LABEL } from "../../kubernetes/objects";
import { systemSettings } from "../../machine/machine";
import { type Group, machineSettings, runtimeSettings } from "../group";
import type { ElasticNode } from "./user-data";

export function elasticLabels({ name, spec }: Group): Record<string, pulumi.Input<string>> {
    return { ...spec.labels, [POOL_LABEL]: name, [ELASTIC_LABEL]: "true" };
}

type Contact = Record<"server" | "caCertificate" | "identify", pulumi.Input<string>>;

export function elasticNode(group: Group, contact: Contact): pulumi.Output<ElasticNode> {
    const { spec, foundation } = group;
    return pulumi.output<object>({
        ...contact,
        system: systemSettings(machineSettings(group)),
        runtime: runtimeSettings(group),
        kubelet: { ...foundation.spec.nodes.kubelet, ...spec.kubelet },
        labels: elasticLabels(group),
        taints: spec.taints,
        hasCloudController: foundation.site.hasCloudController,
    }) as pulumi.Output<ElasticNode>;
}
