import { Instance } from "@pulumi/openstack/compute/instance";
import { ServerGroup, type ServerGroupArgs } from "@pulumi/openstack/compute/serverGroup";
import { Port } from "@pulumi/openstack/networking/port";
import { getVersion } from "@pulumi/openstack/utilities";
import type * as pulumi from "@pulumi/pulumi";
import { major } from "semver";
import type { ChildOptions, MachineRequest } from "../infrastructure";
import type { Firewall } from "./firewall";
import type { Ground } from "./ground";

/** A change to any of these would have Nova resize, rebuild or replace the server. */
const ONLY_AT_BIRTH = [
    ...["flavorId", "flavorName", "imageId", "imageName", "blockDevices"],
    ...["userData", "configDrive", "availabilityZone", "schedulerHints"],
];

export interface ServerRequest extends MachineRequest {
    /** Where its arguments are. */
    path: string[];
    firewalls: Firewall[];
    zone?: pulumi.Input<string>;
    serverGroupId?: pulumi.Input<string>;
    /** An address that it may answer for besides its own. */
    sharedAddress?: pulumi.Input<string>;
}

export interface Server {
    id: pulumi.Output<string>;
    portId: pulumi.Output<string>;
    address: pulumi.Output<string>;
}

export function createServer(name: string, request: ServerRequest, ground: Ground, opts: ChildOptions): Server {
    const { survey, spec } = ground;
    const { path, size = "", image = spec.image ?? "", sharedAddress, serverGroupId } = request;
    const { flavorId, imageId } = survey.addServer({ name, path, size, image });
    const port = createPort(name, request.firewalls, ground, opts, sharedAddress);
    const rootVolume = spec.rootVolume && {
        sourceType: "image",
        uuid: imageId,
        destinationType: "volume",
        volumeSize: spec.rootVolume.sizeGb,
        volumeType: spec.rootVolume.type,
        bootIndex: 0,
        deleteOnTermination: true,
    };
    const { id } = new Instance(
        name,
        {
            name,
            flavorId,
            ...(rootVolume ? { blockDevices: [rootVolume] } : { imageId }),
            networks: [{ port: port.id }],
            userData: request.userData,
            configDrive: spec.configDrive,
            availabilityZone: request.zone,
            schedulerHints: serverGroupId ? [{ group: serverGroupId }] : undefined,
        },
        {
            ...ground.options(opts),
            ignoreChanges: ONLY_AT_BIRTH,
            additionalSecretOutputs: ["userData"],
            // Its successor takes over its port.
            deleteBeforeReplace: true,
        },
    );
    return { id, portId: port.id, address: addressOf(port) };
}

export function createPort(
    name: string,
    firewalls: Firewall[],
    ground: Ground,
    opts: ChildOptions,
    sharedAddress?: pulumi.Input<string>,
): Port {
    return new Port(
        name,
        {
            name: ground.survey.claim("port", name),
            networkId: ground.networkId,
            fixedIps: [{ subnetId: ground.subnetId }],
            adminStateUp: true,
            securityGroupIds: firewalls.map((firewall) => firewall.id),
            allowedAddressPairs: sharedAddress ? [{ ipAddress: sharedAddress }] : undefined,
        },
        // The cloud controller adds groups of its own, which must stay.
        { ...ground.options(opts), ignoreChanges: ["securityGroupIds"] },
    );
}

export function addressOf(port: Port): pulumi.Output<string> {
    return port.allFixedIps.apply(([address]) => address as string);
}

export function createServerGroup(name: string, hard: boolean, ground: Ground, opts: ChildOptions): ServerGroup {
    const policy = hard ? "anti-affinity" : "soft-anti-affinity";
    const policies = (major(getVersion()) < 5 ? [policy] : policy) as unknown as ServerGroupArgs["policies"];
    return new ServerGroup(name, { name: ground.survey.claim("server_groups", name), policies }, ground.options(opts));
}
