import { addressIn, overlaps, prefixLength, subnetOf } from "../../../schema/cidr";

/*
 * A range is laid out as: the gateway, which is also the API endpoint; the machine; the balancer's default backends;
 * all other hosts.
 */
const FIRST_BACKEND = 3;
export const BACKEND_COUNT = 7;
const FIRST_HOST = FIRST_BACKEND + BACKEND_COUNT;
const POD_PREFIX = 24;

export const gatewayOf = (cidr: string): string => addressIn(cidr, 1);
export const machineAddressOf = (cidr: string): string => addressIn(cidr, 2);

const sizeOf = (cidr: string): number => 2 ** (32 - prefixLength(cidr));

/** How many hosts fit besides the backends. */
export const hostCapacity = (cidr: string): number => Math.max(sizeOf(cidr) - FIRST_HOST - 1, 0);
export const podRangeCount = (podCidr: string): number => Math.floor(2 ** (POD_PREFIX - prefixLength(podCidr)));

export function backendAddresses(cidr: string): string[] {
    return Array.from({ length: BACKEND_COUNT }, (_, index) => addressIn(cidr, FIRST_BACKEND + index));
}

export function* hostAddresses(cidr: string): Iterable<string> {
    for (let index = 0; index < hostCapacity(cidr); index++) yield addressIn(cidr, FIRST_HOST + index);
}

export function* podRanges(podCidr: string): Iterable<string> {
    for (let index = 0; index < podRangeCount(podCidr); index++) yield subnetOf(podCidr, POD_PREFIX, index);
}

/** Whether an interface in `cidr` can have this address. */
export function isUsable(cidr: string, address: string): boolean {
    const ends = [addressIn(cidr, 0), addressIn(cidr, sizeOf(cidr) - 1)];
    return overlaps(cidr, `${address}/32`) && !ends.includes(address);
}

/** It follows from the address, so that no ARP cache is stale when a new host takes the address over. */
export function macOf(address: string): string {
    return ["02", "00", ...address.split(".").map((octet) => Number(octet).toString(16).padStart(2, "0"))].join(":");
}
