import { DaemonSet } from "@pulumi/kubernetes/apps/v1/daemonSet";
import type { core } from "@pulumi/kubernetes/types/input";
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { DeepInput } from "../../../engine/dynamic-resource";
import { factsFor } from "../../../node/versions";
import { childOptions } from "../../../addons/child-options";
import { ON_CONTROL_PLANES } from "../../../addons/placement";
import { parse } from "../../../schema/parse";
import { addonShape, createConfig, duration, NAMESPACE } from "./addon";
import { CONFIG_FOLDER, type Sections } from "./cloud-conf";
import { createAccount } from "./cloud-controller-rbac";
import { cloudControllerShape } from "./schema";

const NAME = "openstack-cloud-controller-manager";

const schema = z.strictObject({ ...cloudControllerShape, ...addonShape });
type Spec = z.output<typeof schema>;
export type OpenStackCloudControllerArgs = z.input<typeof schema>;

/** Initialises Nodes from their servers, and makes Octavia load balancers for Services. Needs a Kubernetes provider. */
export class OpenStackCloudController extends pulumi.ComponentResource {
    constructor(name: string, args: OpenStackCloudControllerArgs, opts: pulumi.ComponentResourceOptions = {}) {
        const subject = `OpenStackCloudController "${name}"`;
        const spec = parse(subject, schema, args);
        super("kubeadm:openstack:OpenStackCloudController", name, {}, opts);
        const child = childOptions(subject, this, opts);

        const secretName = createConfig(name, spec, sectionsOf(spec), child);
        const labels = { "app.kubernetes.io/name": NAME };
        new DaemonSet(
            name,
            {
                metadata: { name: NAME, namespace: NAMESPACE },
                spec: {
                    selector: { matchLabels: labels },
                    template: { metadata: { labels }, spec: podOf(spec, secretName) },
                },
            },
            { ...child, dependsOn: createAccount(name, NAME, child) },
        );
        this.registerOutputs();
    }
}

function sectionsOf({ loadBalancer, networking }: Spec): DeepInput<Sections> {
    const isOvn = loadBalancer.provider === "ovn";
    return {
        LoadBalancer: {
            enabled: loadBalancer.enabled ?? true,
            "lb-provider": loadBalancer.provider,
            "lb-method": loadBalancer.method ?? (isOvn ? "SOURCE_IP_PORT" : undefined),
            "subnet-id": loadBalancer.subnetId,
            "floating-network-id": loadBalancer.floatingNetworkId,
            "floating-subnet-id": loadBalancer.floatingSubnetId,
            "internal-lb": loadBalancer.internal,
            "manage-security-groups": loadBalancer.manageSecurityGroups ?? isOvn,
            "create-monitor": loadBalancer.monitor,
            "monitor-delay": duration(loadBalancer.monitorDelaySeconds),
            "monitor-timeout": duration(loadBalancer.monitorTimeoutSeconds),
            "flavor-id": loadBalancer.flavorId,
            "availability-zone": loadBalancer.availabilityZone,
        },
        Networking: {
            "public-network-name": networking.publicNetworkNames,
            "internal-network-name": networking.internalNetworkNames,
            "ipv6-support-disabled": !networking.ipv6,
        },
    };
}

/** It runs before the pod network and cluster DNS do, since both wait for the taint that it removes. */
function podOf({ image, kubernetesVersion, clusterName }: Spec, secretName: pulumi.Input<string>): core.v1.PodSpec {
    return {
        ...ON_CONTROL_PLANES,
        serviceAccountName: NAME,
        priorityClassName: "system-cluster-critical",
        hostNetwork: true,
        dnsPolicy: "Default",
        securityContext: { runAsUser: 1001, runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
        volumes: [{ name: "config", secret: { secretName } }],
        containers: [
            {
                name: NAME,
                image: image ?? `registry.k8s.io/provider-os/${NAME}:v${factsFor(kubernetesVersion).openStack}`,
                command: [`/bin/${NAME}`],
                args: [
                    "--cloud-provider=openstack",
                    `--cloud-config=${CONFIG_FOLDER}/cloud.conf`,
                    pulumi.interpolate`--cluster-name=${clusterName}`,
                    "--controllers=cloud-node,cloud-node-lifecycle,service",
                    "--use-service-account-credentials=false",
                    "--bind-address=127.0.0.1",
                ],
                volumeMounts: [{ name: "config", mountPath: CONFIG_FOLDER, readOnly: true }],
                resources: { requests: { cpu: "50m", memory: "64Mi" } },
                securityContext: {
                    allowPrivilegeEscalation: false,
                    readOnlyRootFilesystem: true,
                    capabilities: { drop: ["ALL"] },
                },
            },
        ],
    };
}
