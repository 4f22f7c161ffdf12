import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { posix } from "node:path";
import type { Sidecar } from "../../../addons/autoscaler/backend";
import { createAutoscaler } from "../../../addons/autoscaler/objects";
import { type AutoscalerTuning, PROVISION_SECONDS } from "../../../addons/autoscaler/tuning";
import { childOptions } from "../../../addons/child-options";
import { ON_CONTROL_PLANES } from "../../../addons/placement";
import { createProgram } from "../../../addons/program";
import { KEEPER_RULES } from "../../../keeper";
import type { AddonOptions } from "../../infrastructure";
import { NAMESPACE } from "../addons/addon";
import { type Credentials, essentialsOf } from "../api/credentials";
import { SCALER_RULES } from "../scaler/cluster";
import { CREDENTIALS_FILE, SOCKET } from "../scaler/settings";
import type { Premises } from "./site";

/** A join token outlasts by this much the time after which the autoscaler gives up on its server. */
const SPARE_TOKEN_MINUTES = 5;

/** It brings the first nodes, so it waits for neither the pod network nor the cloud controller. */
const PLACEMENT = { ...ON_CONTROL_PLANES, hostNetwork: true };

/** The cluster autoscaler, and beside it the scaler, through which it reaches Nova. */
export class NovaAutoscaler extends pulumi.ComponentResource {
    readonly deployment: k8s.apps.v1.Deployment;

    constructor(name: string, premises: Premises, tuning: AutoscalerTuning, opts: AddonOptions) {
        super("kubeadm:openstack:NovaAutoscaler", name, {}, opts);
        const child = childOptions(name, this, opts);
        const { kubernetesVersion } = premises.plan;
        const spec = { ...tuning, ...PLACEMENT, kubernetesVersion, name: "cluster-autoscaler", namespace: NAMESPACE };
        const backend = {
            // Also at `min`, a server that never joins is deleted, and the scaler then makes another.
            flags: { "cloud-provider": "externalgrpc", "force-delete-unregistered-nodes": "true" },
            env: {},
            config: `address: "unix:${SOCKET}"\ngrpc_timeout: 2m\n`,
            sidecar: createScaler(`${name}-scaler`, premises, tuning, child),
        };
        this.deployment = createAutoscaler(name, spec, backend, child);
        this.registerOutputs();
    }
}

function createScaler(
    name: string,
    { owner, credentials, ground }: Premises,
    { provisionTimeoutSeconds = PROVISION_SECONDS }: AutoscalerTuning,
    opts: pulumi.CustomResourceOptions,
): Sidecar {
    const tokenMinutes = Math.ceil(provisionTimeoutSeconds / 60) + SPARE_TOKEN_MINUTES;
    const { container, volume } = createProgram(
        name,
        {
            name: "nova-scaler",
            namespace: NAMESPACE,
            folder: "infrastructure/openstack/scaler",
            image: ground.spec.scaler.image,
            env: { SCALER: pulumi.jsonStringify({ owner, tokenMinutes }) },
        },
        opts,
    );
    const login = pulumi.secret(credentials()).apply((known) => JSON.stringify(essentialsOf(known as Credentials)));
    // New content gets a new name, which restarts the pod.
    const secret = new k8s.core.v1.Secret(
        name,
        {
            metadata: { namespace: NAMESPACE },
            immutable: true,
            stringData: { [posix.basename(CREDENTIALS_FILE)]: login },
        },
        { ...opts, replaceOnChanges: ["stringData"] },
    );
    const socket = { name: "socket", mountPath: posix.dirname(SOCKET) };
    const keys = { name: "credentials", mountPath: posix.dirname(CREDENTIALS_FILE), readOnly: true };
    return {
        container: { ...container, volumeMounts: [...container.volumeMounts, socket, keys] },
        volumes: [
            volume,
            { name: socket.name, emptyDir: {} },
            { name: keys.name, secret: { secretName: secret.metadata.name } },
        ],
        mounts: [socket],
        rules: {
            cluster: [...SCALER_RULES.cluster, ...KEEPER_RULES.cluster],
            namespace: [...SCALER_RULES.namespace, ...KEEPER_RULES.namespace],
        },
    };
}
