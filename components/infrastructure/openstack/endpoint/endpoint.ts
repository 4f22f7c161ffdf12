import type * as pulumi from "@pulumi/pulumi";
import type { ChildOptions, ClusterSite } from "../../infrastructure";

export const API_PORT = 6443;

/** An address on the nodes' subnet that leads to a living control plane. */
export interface Endpoint {
    address: pulumi.Output<string>;
    portId: pulumi.Output<string>;
    /** Set if the control planes hold the address themselves. */
    controlPlaneSetup?: ClusterSite["controlPlaneSetup"];
    /** Adds one control plane, and leaves the others alone. Returns what must exist before the endpoint leads to it. */
    admit(name: string, address: pulumi.Input<string>, opts: ChildOptions): pulumi.Resource[];
}
