import { execFileSync } from "node:child_process";
import { overlaps, prefixLength } from "../../../schema/cidr";
import { UPLINK_PREFIX } from "./wiring";

export interface Route {
    range: string;
    link?: string;
}

/** A wider route is a VPN's way of saying "default". */
const WIDEST_PREFIX = 8;

export function machineRoutes(): Route[] {
    const json = execFileSync("ip", ["-4", "-json", "route", "show", "table", "all"], { encoding: "utf8" });
    return (JSON.parse(json) as { dst: string; dev?: string }[])
        .filter(({ dst }) => dst !== "default")
        .map(({ dst, dev }) => ({ range: dst.includes("/") ? dst : `${dst}/32`, link: dev }));
}

export const isUplink = ({ link }: Route): boolean => link?.startsWith(UPLINK_PREFIX) ?? false;

/** Why a network cannot have `cidr`, if one of `routes` is in the way. */
export function describeClash(cidr: string, routes: Route[]): string | undefined {
    const route = routes.find(({ range }) => prefixLength(range) >= WIDEST_PREFIX && overlaps(range, cidr));
    if (route === undefined) return undefined;
    const owner = isUplink(route) ? "another local cluster's" : "this machine's";
    const link = route.link ? ` on ${route.link}` : "";
    return `${cidr} overlaps ${owner} route to ${route.range}${link}: choose another range`;
}
