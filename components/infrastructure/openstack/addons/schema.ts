import { z } from "zod";
import { chartOverridesSchema } from "../../../addons/helm/spec";
import { input } from "../../../schema/input";
import { certificates, httpUrl } from "../../../schema/names";
import { isEncodable } from "./cloud-conf";
import { missingCredentials } from "../api/credentials";

export const text = z
    .string()
    .min(1, "must not be empty")
    .refine(isEncodable, "must not hold a carriage return, a NUL or half a character");

const optionalText = input(text).optional();
const seconds = z.int().min(1, "must be at least 1");

/** A `clouds.yaml` entry in camel case: a password with its user and project, or an application credential. */
export const credentialsSchema = z
    .strictObject({
        /** Keystone's URL. Required. @default none */
        authUrl: input(httpUrl).optional(),
        /** @default the operator's region, or else the first in the catalog */
        regionName: input(text.optional()).optional(),
        /** The user, unless `userId` is given. @default none */
        username: optionalText,
        /** In place of `username` and its domain. @default none */
        userId: optionalText,
        /** The user's password. Kept secret. @default none */
        password: optionalText,
        /** The project of a password login, unless `projectId` is given. @default none */
        projectName: optionalText,
        /** In place of `projectName` and its domain. @default none */
        projectId: optionalText,
        /** The domain of `username`, often `Default`. @default none */
        userDomainName: optionalText,
        /** In place of `userDomainName`. @default none */
        userDomainId: optionalText,
        /** The domain of `projectName`, often `Default`. @default none */
        projectDomainName: optionalText,
        /** In place of `projectDomainName`. @default none */
        projectDomainId: optionalText,
        /** An application credential. It needs no user, project or domain. @default none */
        applicationCredentialId: optionalText,
        /** In place of `applicationCredentialId`, together with its user. @default none */
        applicationCredentialName: optionalText,
        /** The application credential's secret. Kept secret. @default none */
        applicationCredentialSecret: optionalText,
        /** The authorities of the cloud's certificates, as PEM. @default the infrastructure's, or else the image's */
        caCert: input(certificates.optional()).optional(),
        /** Accepts any certificate. @default the infrastructure's, or else false */
        insecure: input(z.boolean().optional()).optional(),
    })
    .superRefine(
        (credentials, context) => {
            // A field that was refused has no value here, but is not missing.
            const refused = Object.fromEntries(context.issues.map(({ path }) => [path?.[0], true]));
            for (const { field, why } of missingCredentials({ ...credentials, ...refused })) {
                context.addIssue({ code: "custom", path: [field], message: `is required ${why}` });
            }
        },
        { when: ({ value }) => typeof value === "object" && value !== null },
    );

export const cloudControllerShape = {
    /** @default registry.k8s.io/provider-os/openstack-cloud-controller-manager, at the tag for the Kubernetes minor */
    image: optionalText,
    /** Octavia load balancers for Services of type LoadBalancer. @default {} */
    loadBalancer: z
        .strictObject({
            /** Must be false on a cloud without Octavia. @default true, unless `api.loadBalancer` is "none" */
            enabled: z.boolean().optional(),
            /** Octavia's provider. @default that of `api.loadBalancer`, or else "amphora" */
            provider: text.optional(),
            /** @default "SOURCE_IP_PORT" with OVN, else "ROUND_ROBIN" */
            method: z.enum(["ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT"]).optional(),
            /** The subnet of their addresses. @default the nodes' */
            subnetId: optionalText,
            /** The network of their floating IPs. @default `externalNetwork` */
            floatingNetworkId: optionalText,
            /** The subnet of their floating IPs. @default any */
            floatingSubnetId: optionalText,
            /** Gives them no floating IP. @default false, unless the infrastructure has no `externalNetwork` */
            internal: z.boolean().optional(),
            /** Opens each Service's node ports to its clients, whose addresses OVN keeps. @default true with OVN */
            manageSecurityGroups: z.boolean().optional(),
            /** Health checks, which `externalTrafficPolicy: Local` needs. @default true */
            monitor: z.boolean().default(true),
            /** The pause between health checks. @default 5 */
            monitorDelaySeconds: seconds.optional(),
            /** The limit on one health check. @default 3 */
            monitorTimeoutSeconds: seconds.optional(),
            /** An Octavia flavor. @default the cloud's */
            flavorId: optionalText,
            /** An Octavia availability zone. @default the cloud's */
            availabilityZone: optionalText,
        })
        .prefault({}),
    /** Which of a server's addresses its Node reports. @default {} */
    networking: z
        .strictObject({
            /** Networks whose addresses are external. @default [] */
            publicNetworkNames: z.array(input(text)).default([]),
            /** Networks whose addresses are internal. @default all others */
            internalNetworkNames: z.array(input(text)).default([]),
            /** Reports IPv6 addresses too. @default true */
            ipv6: z.boolean().default(true),
        })
        .prefault({}),
    /** Where a server learns about itself. @default {} */
    metadata: z
        .strictObject({
            /** @default ["configDrive", "metadataService"] */
            searchOrder: z
                .array(z.enum(["configDrive", "metadataService"]))
                .min(1, "must not be empty")
                .max(2, "must name each source once")
                .default(["configDrive", "metadataService"]),
            /** The limit on each call to the cloud. @default 60 */
            requestTimeoutSeconds: seconds.optional(),
        })
        .prefault({}),
};

export const cinderShape = {
    /** Makes `cinder` the default StorageClass. @default true */
    defaultClass: z.boolean().default(true),
    /** The Cinder type of that class's volumes. @default the cloud's */
    volumeType: optionalText,
    /** The Cinder zone of its volumes, on a cloud whose Cinder and Nova zones differ. @default the node's zone */
    availabilityZone: optionalText,
    /** Another source or more values for the chart. @default openstack-cinder-csi, at the Kubernetes minor's version */
    helm: chartOverridesSchema.optional(),
};

export type CloudControllerSpec = z.output<z.ZodObject<typeof cloudControllerShape>>;
