import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { awsEnvironment } from "../../addons/autoscaler/backend";
import { containerArgs, containerEnv } from "../../addons/flags";
import { ON_CONTROL_PLANES } from "../../addons/placement";
import { binding, createServiceAccount } from "../../addons/service-account";
import { childOptions } from "../../addons/child-options";
import { kubernetesVersion } from "../../cluster/spec/cluster";
import { factsFor } from "../../node/versions";
import { parse } from "../../schema/parse";
import { cloudControllerShape, inClusterShape } from "./addon-schemas";

const schema = z.strictObject({
    /** The cluster's exact version. It picks the image. */
    kubernetesVersion,
    ...inClusterShape,
    ...cloudControllerShape,
});

export type AwsCloudControllerArgs = z.input<typeof schema>;

const NAME = "aws-cloud-controller-manager";

const RULES = {
    cluster: [
        { apiGroups: [""], resources: ["nodes"], verbs: ["get", "list", "watch", "update", "patch", "delete"] },
        { apiGroups: [""], resources: ["services"], verbs: ["get", "list", "watch", "update", "patch"] },
        { apiGroups: [""], resources: ["nodes/status", "services/status"], verbs: ["update", "patch"] },
        { apiGroups: [""], resources: ["events"], verbs: ["create", "update", "patch"] },
        { apiGroups: ["authentication.k8s.io"], resources: ["tokenreviews"], verbs: ["create"] },
        { apiGroups: ["authorization.k8s.io"], resources: ["subjectaccessreviews"], verbs: ["create"] },
    ],
    namespace: [
        { apiGroups: ["coordination.k8s.io"], resources: ["leases"], verbs: ["create"] },
        {
            apiGroups: ["coordination.k8s.io"],
            resources: ["leases"],
            resourceNames: ["cloud-controller-manager"],
            verbs: ["get", "update"],
        },
    ],
};

/** Initialises nodes, deletes those whose instance has gone, and makes the load balancers of Services. */
export class AwsCloudController extends pulumi.ComponentResource {
    readonly daemonSet: k8s.apps.v1.DaemonSet;

    constructor(name: string, args: AwsCloudControllerArgs, opts: pulumi.ComponentResourceOptions = {}) {
        const subject = `AwsCloudController "${name}"`;
        const spec = parse(subject, schema, args);
        super("kubeadm:aws:AwsCloudController", name, {}, opts);
        const child = childOptions(subject, this, opts);
        const metadata = { name: NAME, namespace: "kube-system" };
        const reader = binding("Role", "extension-apiserver-authentication-reader", metadata);

        const rights = [
            ...createServiceAccount(name, metadata, RULES, child),
            new k8s.rbac.v1.RoleBinding(
                `${name}-reader`,
                { metadata: { ...metadata, name: `${NAME}-reader` }, ...reader },
                child,
            ),
        ];
        const labels = { "app.kubernetes.io/name": NAME };
        const template = { metadata: { labels }, spec: podSpec(spec) };
        this.daemonSet = new k8s.apps.v1.DaemonSet(
            name,
            { metadata, spec: { selector: { matchLabels: labels }, template } },
            { ...child, dependsOn: rights },
        );
        this.registerOutputs();
    }
}

/** It must start before there is a pod network or DNS, on nodes that it has yet to initialise. */
function podSpec(spec: z.output<typeof schema>): k8s.types.input.core.v1.PodSpec {
    const release = factsFor(spec.kubernetesVersion).awsCloudController;
    return {
        // Only they have a role that may change anything in AWS.
        ...ON_CONTROL_PLANES,
        hostNetwork: true,
        dnsPolicy: "Default",
        serviceAccountName: NAME,
        priorityClassName: "system-node-critical",
        containers: [
            {
                name: NAME,
                image: spec.image ?? `registry.k8s.io/provider-aws/cloud-controller-manager:v${release}`,
                args: containerArgs({
                    "cloud-provider": "aws",
                    "cluster-name": spec.clusterName,
                    "configure-cloud-routes": "false",
                    "bind-address": "127.0.0.1",
                    ...spec.args,
                }),
                env: containerEnv({ ...awsEnvironment(spec), ...spec.env }),
                resources: { requests: { cpu: "50m", memory: "100Mi" } },
                securityContext: {
                    runAsUser: 65532,
                    allowPrivilegeEscalation: false,
                    readOnlyRootFilesystem: true,
                    capabilities: { drop: ["ALL"] },
                },
            },
        ],
    };
}
