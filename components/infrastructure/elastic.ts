import type * as pulumi from "@pulumi/pulumi";
import type { AutoscalerTuning } from "../addons/autoscaler/tuning";
import type { AddonOptions, ChildOptions } from "./infrastructure";

/** What an infrastructure gives a cluster whose machines come and go while Pulumi is not running. */
export interface ElasticSite {
    /**
     * A program that a new machine runs as root. It prints four lines: the name of its Node, its address, its
     * provider ID and a bootstrap token. It travels in user-data, so it must hold no secret.
     */
    identify: pulumi.Input<string>;
    /**
     * A program that control planes run every few minutes, with a fresh token as its input, to put that where
     * `identify` finds it. Leave it out if each machine gets its token some other way.
     */
    publishToken?: pulumi.Input<string>;
    /** Makes a group of machines, and never changes how many it has, within its bounds. */
    createGroup(name: string, request: ElasticGroupRequest, opts: ChildOptions): pulumi.Resource;
    /**
     * Makes the autoscaler of all groups, and returns what is done when it runs. It is called before the first
     * `createGroup`, and waits for control planes only, so it may be what gives a group its first `min` machines.
     */
    createAutoscaler(tuning: AutoscalerTuning, opts: AddonOptions): pulumi.Resource[];
    /**
     * The same for a program that calls `runKeeper`, in kube-system and with `KEEPER_RULES`. Leave it out if the
     * autoscaler's pod does that.
     */
    createKeeper?(opts: AddonOptions): pulumi.Resource[];
}

export interface ElasticBounds {
    min: number;
    max: number;
    /** Whether its machines are cheaper ones that the cloud may take back. */
    spot: boolean;
}

/** Only new machines follow a change. */
export interface ElasticGroupRequest extends ElasticBounds {
    pool: string;
    size?: pulumi.Input<string>;
    image?: pulumi.Input<string>;
    /** cloud-config, gzipped and then in base64. It holds no secret. */
    userData: pulumi.Output<string>;
    /** What its Nodes will have, for the autoscaler to know while there are none. */
    labels: Record<string, pulumi.Input<string>>;
    /** Each as `key=value:Effect` or `key:Effect`. */
    taints: pulumi.Input<string>[];
}
