import { createHash } from "node:crypto";
import type { AdminUser } from "./cloud-init";
import { type Job, PRIVATE } from "./job";

/** What any machine can be given, node or not. */
export interface SystemSettings {
    adminUser: AdminUser;
    packages: string[];
    files: Record<string, { content: string; mode: string; owner: string }>;
    commands: string[];
    caCertificates?: string;
    proxy?: { url: string; noProxy: string[] };
}

/** `previous` is what the machine was last given, so that what has been dropped since can be removed. */
export function systemJob(settings: SystemSettings, previous?: SystemSettings): Job {
    const { adminUser, packages, commands, caCertificates = "" } = settings;
    const files = Object.entries(settings.files);
    const formerAdmin = previous?.adminUser ?? adminUser;
    return {
        steps: ["trust", "admin-user", "customise"],
        values: {
            CA_CERTIFICATES: caCertificates,
            PROXY_ENVIRONMENT: proxyEnvironment(settings.proxy),
            ADMIN_NAME: adminUser.name,
            ADMIN_GROUPS: adminUser.groups,
            ADMIN_KEYS: adminUser.sshKeys,
            FORMER_ADMIN_NAME: formerAdmin.name,
            FORMER_ADMIN_GROUPS: formerAdmin.groups.filter((group) => !adminUser.groups.includes(group)),
            FORMER_ADMIN_KEYS: formerAdmin.sshKeys,
            PACKAGES: packages,
            FILE_PATHS: files.map(([path]) => path),
            FILE_MODES: files.map(([, file]) => file.mode),
            FILE_OWNERS: files.map(([, file]) => file.owner),
            DROPPED_FILES: Object.keys(previous?.files ?? {}).filter((path) => !(path in settings.files)),
            COMMAND_IDS: commandIds(commands),
        },
        files: [
            ...files.map(([, { content }], index) => ({ path: `/user-files/${index}`, content, mode: PRIVATE })),
            ...commands.map((content, index) => ({ path: `/user-commands/${index}`, content, mode: PRIVATE })),
        ],
    };
}

/** A command is known by its text and by how often that text came before it in the list. */
function commandIds(commands: string[]): string[] {
    const seen = new Map<string, number>();
    return commands.map((command) => {
        seen.set(command, (seen.get(command) ?? 0) + 1);
        return createHash("sha256")
            .update(`${seen.get(command)} ${command}`)
            .digest("hex");
    });
}

/** Programs disagree on the case of these names, so both are set. */
export function proxyEnvironment(proxy: SystemSettings["proxy"]): string[] {
    if (!proxy) return [];
    const direct = ["localhost", "127.0.0.1", ...proxy.noProxy].join(",");
    return Object.entries({ http_proxy: proxy.url, https_proxy: proxy.url, no_proxy: direct }).flatMap(
        ([name, value]) => [`${name}=${value}`, `${name.toUpperCase()}=${value}`],
    );
}
