import { IPv4 } from "ipaddr.js";
import { z } from "zod";

export function isCidr(value: unknown): value is string {
    return typeof value === "string" && IPv4.isValidCIDRFourPartDecimal(value);
}

/** An IPv4 range, written with its first address. */
export const cidr = z.string().superRefine((value, context) => {
    if (!isCidr(value)) return context.addIssue("must be an IPv4 range such as 10.10.0.0/16");
    const canonical = `${addressIn(value, 0)}/${prefixLength(value)}`;
    if (value !== canonical) context.addIssue(`must start at the first address of its range: ${canonical}`);
});

export function prefixLength(range: string): number {
    return IPv4.parseCIDR(range)[1];
}

export function overlaps(a: string, b: string): boolean {
    return IPv4.parseCIDR(a)[0].match(IPv4.parseCIDR(b)[0], Math.min(prefixLength(a), prefixLength(b)));
}

/** The address `offset` places after the start of `range`. */
export function addressIn(range: string, offset: number): string {
    const start = Buffer.from(IPv4.networkAddressFromCIDR(range).octets).readUInt32BE();
    return IPv4.parse(String(start + offset)).toString();
}

/** Block number `index` of `range`, cut into blocks of `/length`. */
export function subnetOf(range: string, length: number, index: number): string {
    return `${addressIn(range, index * 2 ** (32 - length))}/${length}`;
}
