import { run } from "./run";

/** A network namespace: that of the process with this PID, or our own. */
export type Namespace = number | "here";

export function inNamespace(namespace: Namespace, ...command: string[]): string[] {
    return namespace === "here" ? command : ["nsenter", "--target", String(namespace), "--net", "--", ...command];
}

/** Runs `ip` commands, given without the `ip`. */
export async function ip(namespace: Namespace, ...commands: string[]): Promise<void> {
    await run(inNamespace(namespace, "ip", "-batch", "-"), { stdin: `${commands.join("\n")}\n` });
}

/** Runs an `ip … delete` command whose object may be gone already. */
export async function ipDelete(namespace: Namespace, command: string): Promise<void> {
    await ip(namespace, command).catch((error: Error) => {
        if (!/Cannot find device|No such (device|process)|Cannot assign|not found/.test(error.message)) throw error;
    });
}

export async function hasLink(name: string): Promise<boolean> {
    const links = JSON.parse(await run(["ip", "-json", "link", "show"])) as { ifname: string }[];
    return links.some(({ ifname }) => ifname === name);
}

/** Sets keys below /proc/sys/net, which belong to the namespace of `pid` alone. */
export async function setNetworkSysctls(pid: number, value: number, ...keys: string[]): Promise<void> {
    await run(inNamespace(pid, "tee", ...keys.map((key) => `/proc/sys/net/${key}`)), { stdin: String(value) });
}
