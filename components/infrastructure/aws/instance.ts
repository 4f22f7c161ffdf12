import { Instance, type InstanceArgs } from "@pulumi/aws/ec2/instance";
import * as pulumi from "@pulumi/pulumi";
import { RunError } from "@pulumi/pulumi/errors";
import type { MachineRequest } from "../infrastructure";
import type { Images } from "./images";
import { type Scope, type Tags, tagsOf } from "./scope";

/** Before base64. */
export const MAX_USER_DATA_BYTES = 16384;

export interface Placement extends Pick<InstanceArgs, "subnetId" | "vpcSecurityGroupIds" | "iamInstanceProfile"> {
    diskGib: number;
    /** How many routers an answer of the metadata service may pass. With 1, it reaches only the host's network. */
    metadataHops: number;
    tags?: pulumi.Input<Tags>;
}

/** Requires IMDSv2. */
export function metadataOptions(hops: number): {
    httpEndpoint: string;
    httpTokens: string;
    httpPutResponseHopLimit: number;
} {
    return { httpEndpoint: "enabled", httpTokens: "required", httpPutResponseHopLimit: hops };
}

export function checkUserData(name: string, bytes: number): void {
    if (bytes <= MAX_USER_DATA_BYTES) return;
    throw new RunError(`The user-data of ${name} has ${bytes} bytes, and EC2's limit is ${MAX_USER_DATA_BYTES}.`);
}

export function createInstance(
    scope: Scope,
    images: Images,
    { size = scope.spec.size, image = scope.spec.image, userData }: MachineRequest,
    { diskGib, metadataHops, tags = {}, ...placement }: Placement,
): Instance {
    const { name, opts } = scope;
    return new Instance(
        name,
        {
            ...placement,
            ami: images.idOf(image, size),
            instanceType: size,
            userData: userData.apply((text) => {
                checkUserData(name, Buffer.byteLength(text));
                return text;
            }),
            metadataOptions: metadataOptions(metadataHops),
            rootBlockDevice: { volumeType: "gp3", volumeSize: diskGib, encrypted: true, tags: tagsOf(scope, name) },
            tags: pulumi.output(tags).apply((own) => ({ ...tagsOf(scope, name), ...own })),
        },
        // A change to any of these would stop or replace the machine.
        { ...opts, ignoreChanges: ["ami", "instanceType", "userData", "subnetId", "rootBlockDevice"] },
    );
}
