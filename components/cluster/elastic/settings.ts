import * as pulumi from "@pulumi/pulumi";
import { ELASTIC_LABEL, POOL_LABEL } from "../../kubernetes/objects";
import { systemSettings } from "../../machine/machine";
import { type Group, machineSettings, runtimeSettings } from "../group";
import { digestOf, GENERATION_LABEL, SETTINGS_LABEL } from "./revision";
import type { ElasticNode } from "./user-data";

export function elasticLabels({ name, spec }: Group): Record<string, pulumi.Input<string>> {
    return { ...spec.labels, [POOL_LABEL]: name, [ELASTIC_LABEL]: "true" };
}

function ownSettings(group: Group): object {
    return {
        system: systemSettings(machineSettings(group)),
        runtime: runtimeSettings(group),
        kubelet: { ...group.foundation.spec.nodes.kubelet, ...group.spec.kubelet },
    };
}

/** Stands for all that a running node cannot be given. Scripts are no part of it, so a new library leaves it alone. */
export function settingsDigest(group: Group): pulumi.Output<string> {
    const { size, image, autoscale } = group.spec;
    return pulumi.output({ ...ownSettings(group), size, image, spot: autoscale?.spot }).apply(digestOf);
}

type Contact = Record<"server" | "caCertificate" | "identify", pulumi.Input<string>>;

export function elasticNode(group: Group, contact: Contact): pulumi.Output<ElasticNode> {
    const { spec, foundation } = group;
    return pulumi.output<object>({
        ...contact,
        ...ownSettings(group),
        labels: {
            ...elasticLabels(group),
            [GENERATION_LABEL]: String(spec.generation),
            [SETTINGS_LABEL]: settingsDigest(group),
        },
        taints: spec.taints,
        hasCloudController: foundation.site.hasCloudController,
    }) as pulumi.Output<ElasticNode>;
}
