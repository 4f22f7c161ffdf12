import type * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { parse } from "../../schema/parse";
import { childOptions } from "../child-options";
import { awsBackend } from "./backend";
import { createAutoscaler } from "./objects";
import { autoscalerSchema } from "./spec";

export type ClusterAutoscalerArgs = z.input<typeof autoscalerSchema>;

/** Kubernetes' cluster autoscaler, in the cluster of the Kubernetes provider in the options. */
export class ClusterAutoscaler extends pulumi.ComponentResource {
    readonly deployment: k8s.apps.v1.Deployment;

    constructor(resourceName: string, args: ClusterAutoscalerArgs, opts: pulumi.ComponentResourceOptions = {}) {
        const subject = `ClusterAutoscaler "${resourceName}"`;
        const spec = parse(subject, autoscalerSchema, args);
        super("kubeadm:index:ClusterAutoscaler", resourceName, {}, opts);
        this.deployment = createAutoscaler(resourceName, spec, awsBackend(spec.aws), childOptions(subject, this, opts));
        this.registerOutputs();
    }
}
