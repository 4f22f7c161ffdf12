import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { createProgram } from "../../addons/program";
import { createServiceAccount } from "../../addons/service-account";
import { ON_CONTROL_PLANES } from "../../addons/placement";
import { KEEPER_RULES } from "../../keeper";
import { KEEPER_NAMESPACE } from "../../keeper/protocol";
import type { AddonOptions } from "../infrastructure";
import { urlsOf } from "./names";
import type { AwsSpec } from "./schema";

const NAME = "pool-keeper";

/** Runs the keeper on a control plane, whose role may end the instances of the cluster's groups. */
export function createKeeper(
    resourceName: string,
    { region, endpoints, keeper }: AwsSpec,
    groupPrefix: pulumi.Input<string>,
    { providers: [provider], ...rest }: AddonOptions,
): pulumi.Resource {
    const opts = { ...rest, provider };
    const metadata = { name: NAME, namespace: KEEPER_NAMESPACE };
    const urls = pulumi.output(endpoints).apply((known) => urlsOf("autoscaling", region, known));
    const env = {
        AWS_REGION: region,
        AUTO_SCALING_URL: urls.service,
        METADATA_URL: urls.metadata,
        GROUP_PREFIX: groupPrefix,
        ...keeper.env,
    };
    const request = { ...metadata, folder: "infrastructure/aws/keeper", image: keeper.image, env };
    const { container, volume } = createProgram(resourceName, request, opts);
    const labels = { "app.kubernetes.io/name": NAME };
    const pod = {
        ...ON_CONTROL_PLANES,
        // It must work while the nodes with the cluster's DNS do not.
        hostNetwork: true,
        dnsPolicy: "Default",
        serviceAccountName: NAME,
        priorityClassName: "system-cluster-critical",
        containers: [container],
        volumes: [volume],
    };
    const template = { metadata: { labels }, spec: pod };
    return new k8s.apps.v1.Deployment(
        resourceName,
        {
            metadata,
            spec: { replicas: 1, strategy: { type: "Recreate" }, selector: { matchLabels: labels }, template },
        },
        { ...opts, dependsOn: createServiceAccount(resourceName, metadata, KEEPER_RULES, opts) },
    );
}
