import { gunzipSync, gzipSync } from "node:zlib";
import { PermanentError } from "../../../engine/wait";
import type { Named, Session } from "../api/session";
import { findImage, type Flavor, pick } from "../survey/find";
import { type Fleet, KEYS, type Port, type Server } from "./fleet";
import { BLANKS, type PoolSettings } from "./settings";

/** What a pool's `size` and `image` lead to today. */
export interface Model {
    flavor: Flavor;
    image: Named & { architecture?: string; hw_architecture?: string };
    /** Where all its servers go, if the cloud has one zone and the pool names none. */
    onlyZone?: string;
}

export interface Launch {
    nodeName: string;
    pool: PoolSettings;
    model: Model;
    port: Port;
    token: string;
    zone?: string;
    serverGroup?: string;
}

export async function findModel(session: Session, { size, image: wanted, zones }: PoolSettings): Promise<Model> {
    const flavor = pick("flavor", size, await session.list<Flavor>("nova", "/flavors/detail"));
    if (typeof flavor === "string") throw new PermanentError(flavor);
    const image = await findImage(session, wanted);
    if (typeof image === "string") throw new PermanentError(image);
    const all = zones.length > 0 ? [] : await session.list<{ zoneName: string }>("nova", "/os-availability-zone");
    return { flavor, image, onlyZone: all.length === 1 ? all[0]?.zoneName : undefined };
}

export async function createPort(fleet: Fleet, pool: PoolSettings, nodeName: string): Promise<Port> {
    const port = {
        name: `${fleet.owner.name}-${nodeName}`,
        description: fleet.mark,
        network_id: pool.networkId,
        fixed_ips: [{ subnet_id: pool.subnetId }],
        security_groups: pool.securityGroupIds,
    };
    return (await fleet.session.call<{ port: Port }>("POST", "neutron", "/ports", { port })).port;
}

/** One call, which also says whose the server is: there is no moment at which it is nobody's. */
export async function createServer({ session, owner }: Fleet, launch: Launch): Promise<Server> {
    const { pool, model, port, zone, serverGroup } = launch;
    const metadata = {
        [KEYS.cluster]: owner.id,
        [KEYS.pool]: pool.name,
        [KEYS.port]: port.id,
        [KEYS.zone]: zone,
        [KEYS.serverGroup]: serverGroup,
    };
    const rootVolume = pool.rootVolume && {
        source_type: "image",
        uuid: model.image.id,
        destination_type: "volume",
        volume_size: pool.rootVolume.sizeGb,
        volume_type: pool.rootVolume.type,
        boot_index: 0,
        delete_on_termination: true,
    };
    const server = {
        name: port.name,
        flavorRef: model.flavor.id,
        ...(rootVolume ? { block_device_mapping_v2: [rootVolume] } : { imageRef: model.image.id }),
        networks: [{ port: port.id }],
        user_data: userDataOf(launch),
        config_drive: pool.configDrive,
        availability_zone: zone,
        metadata,
    };
    const body = { server, "os:scheduler_hints": serverGroup && { group: serverGroup } };
    const version = rootVolume?.volume_type ? { "x-openstack-nova-api-version": "2.67" } : {};
    const made = await session.call<{ server: Named }>("POST", "nova", "/servers", body, version);
    return { id: made.server.id, name: server.name, status: "BUILD", metadata };
}

function userDataOf({ pool, nodeName, port, token }: Launch): string {
    const text = gunzipSync(Buffer.from(pool.userData, "base64"))
        .toString()
        .replaceAll(BLANKS.name, nodeName)
        .replaceAll(BLANKS.address, port.fixed_ips[0]?.ip_address ?? "")
        .replaceAll(BLANKS.token, token);
    return gzipSync(text, { level: 9 }).toString("base64");
}
