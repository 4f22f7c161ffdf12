import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Each program, with where to get it. */
type Programs = Record<string, string>;

const UTIL_LINUX = "the package util-linux";
const COMMON: Programs = { unshare: UTIL_LINUX, setpriv: UTIL_LINUX, flock: UTIL_LINUX, mount: "the package mount" };

export const HOST_PROGRAMS: Programs = {
    ...COMMON,
    nsenter: UTIL_LINUX,
    pivot_root: UTIL_LINUX,
    ip: "the package iproute2",
};
export const BALANCER_PROGRAMS: Programs = { haproxy: "the package haproxy" };
export const BUILD_PROGRAMS: Programs = {
    ...COMMON,
    mmdebstrap: "the package mmdebstrap",
    micromamba: "it from https://mamba.readthedocs.io",
};

export function isInstalled(program: string): boolean {
    return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** What this machine lacks. Each line continues a sentence that names who needs it. */
export function machineProblems(programs: Programs): string[] {
    if (process.platform !== "linux") return [`needs Linux, but this is ${process.platform}: use a Linux VM`];
    const missing = Object.entries(programs).filter(([program]) => !isInstalled(program));
    return [
        ...(process.geteuid?.() === 0 ? [] : ["needs root, to create namespaces: run it as root"]),
        ...missing.map(([program, source]) => `needs ${program} on the PATH: install ${source}`),
    ];
}

export function demand(subject: string, problems: string[]): void {
    if (problems.length > 0) throw new Error(problems.map((problem) => `${subject} ${problem}`).join("\n"));
}
