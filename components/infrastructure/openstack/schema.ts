import { z } from "zod";
import { systemShape } from "../../machine/spec";
import { cidr, isCidr, prefixLength } from "../../schema/cidr";
import { input } from "../../schema/input";
import { certificates } from "../../schema/names";
import { cinderShape, cloudControllerShape, credentialsSchema, text } from "./addons/schema";

const spreading = z.enum(["soft", "hard", "none"]).default("soft");

const nodeCidr = cidr.refine((range) => !isCidr(range) || prefixLength(range) <= 28, "must be a /28 or larger");

const fields = z.strictObject({
    /** Who may reach the API and SSH. The machine that runs Pulumi must be among them. */
    allowedCidrs: z.array(cidr).min(1, "must hold the range from which Pulumi runs, such as 203.0.113.7/32"),
    /**
     * The name or ID of the network of floating IPs. Required unless nothing gets one and the router exists.
     * @default none
     */
    externalNetwork: text.optional(),
    /** The name or ID of the image for machines that name none. Only new machines follow a change. @default none */
    image: input(text).optional(),
    /** The machines' addresses. With `existing.subnet`, that subnet's range. @default "10.10.0.0/20" */
    nodeCidr: nodeCidr.default("10.10.0.0/20"),
    /** The resolvers that the subnet hands out. @default the cloud's */
    dnsServers: z.array(input(z.ipv4("must be an IPv4 address"))).default([]),
    /** What to use in place of making it, each by name or ID. None is ever changed or deleted. @default {} */
    existing: z
        .strictObject({
            /** A network for the new subnet. @default a new one */
            network: text.optional(),
            /** A subnet that already has its route out. It brings its network. @default a new one */
            subnet: text.optional(),
            /** A router for the new subnet. @default a new one */
            router: text.optional(),
        })
        .prefault({}),
    /** Nova zones, over which each group's new machines take turns. @default Nova's choice */
    availabilityZones: z.array(text).default([]),
    /**
     * Keeps a group's new servers on different hosts: `soft` where Nova can, `hard` or not at all.
     * @default "soft" for all
     */
    antiAffinity: z
        .strictObject({
            /** @default "soft" */
            controlPlane: spreading,
            /** @default "soft" */
            pools: spreading,
        })
        .prefault({}),
    /** Boots new machines from a Cinder volume, which is deleted with its server. @default the flavor's disk */
    rootVolume: z
        .strictObject({
            /** Its size in GiB. */
            sizeGb: z.int().min(1, "must be at least 1"),
            /** Its Cinder type. @default the cloud's */
            type: text.optional(),
        })
        .optional(),
    /** Gives new machines their user-data on a drive too, so that they boot without the metadata service. @default true */
    configDrive: z.boolean().default(true),
    /** The machine through which SSH reaches the nodes, which have no floating IP. @default enabled */
    bastion: z
        .strictObject({
            /** Without it, Pulumi needs a route to `nodeCidr`. @default true */
            enabled: z.boolean().default(true),
            /** Its flavor. @default the control plane's */
            size: input(text).optional(),
            /** @default the infrastructure's, or else the control plane's */
            image: input(text).optional(),
            ...systemShape,
        })
        .prefault({}),
    /** The endpoint of the Kubernetes API. @default a public amphora load balancer */
    api: z
        .strictObject({
            /** Octavia's provider, or `none` for a virtual IP that keepalived moves. @default "amphora" */
            loadBalancer: z.enum(["amphora", "ovn", "none"]).default("amphora"),
            /** The Octavia flavor of a new load balancer, such as one with a standby amphora. @default the cloud's */
            flavorId: input(text).optional(),
            /** Gives it no floating IP. Pulumi and kubectl then need a route to `nodeCidr`. @default false */
            private: z.boolean().default(false),
        })
        .prefault({}),
    /** How the cloud controller, the storage driver and the scaler log in. @default an application credential of the cluster's own */
    credentials: credentialsSchema.optional(),
    /**
     * The authority by which they verify the cloud, as PEM.
     * @default that of whoever ran the first `pulumi up`, or their lack of verification
     */
    caCert: input(certificates).optional(),
    /** The controller that initialises Nodes and makes load balancers for Services. @default enabled */
    cloudController: z
        .strictObject({
            /** It cannot change later. @default true */
            enabled: z.boolean().default(true),
            ...cloudControllerShape,
        })
        .prefault({}),
    /** The program that makes and deletes the servers of elastic pools. @default {} */
    scaler: z
        .strictObject({
            /** Any image that has `node` 20 or later. @default a pinned release of docker.io/library/node */
            image: input(text).optional(),
        })
        .prefault({}),
    /** The Cinder storage driver. @default enabled */
    storage: z
        .strictObject({
            /** @default true */
            enabled: z.boolean().default(true),
            /** Makes `pulumi destroy` delete the volumes whose reclaim policy is Delete. @default false */
            deleteVolumesOnDestroy: z.boolean().default(false),
            ...cinderShape,
        })
        .prefault({}),
});

export const openStackSchema = fields.superRefine(({ externalNetwork, existing, bastion, api }, context) => {
    const uses = [
        ...(existing.subnet || existing.router ? [] : ["the router"]),
        ...(bastion.enabled ? ["the bastion"] : []),
        ...(api.private ? [] : ["the API"]),
    ];
    if (!externalNetwork && uses.length > 0) {
        const message = `is required for ${uses.join(" and ")}; \`openstack network list --external\` names it`;
        context.addIssue({ code: "custom", path: ["externalNetwork"], message });
    }
    for (const key of ["network", "router"] as const) {
        if (!existing.subnet || !existing[key]) continue;
        const message = "is only for a new subnet; remove it or existing.subnet";
        context.addIssue({ code: "custom", path: ["existing", key], message });
    }
});

export type OpenStackInfrastructureArgs = z.input<typeof openStackSchema>;
export type OpenStackSpec = z.output<typeof openStackSchema>;
