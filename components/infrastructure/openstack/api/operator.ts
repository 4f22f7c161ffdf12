import { existsSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { type Credentials, missingCredentials } from "./credentials";

/** The stack's `openstack:cloud` and `openstack:region`, which win over the environment. */
export interface Selection {
    cloud?: string;
    region?: string;
}

export interface Operator extends Credentials {
    /** Which of the catalog's URLs to call. */
    interface?: string;
}

type Entry = Record<string, string | undefined>;

/** The login of whoever runs Pulumi, found as the OpenStack plugin finds it: `clouds.yaml` first, then `OS_*`. */
export function findOperator(selection: Selection, env = process.env, folders = configFolders()): Operator {
    const cloud = selection.cloud ?? env.OS_CLOUD;
    const entry = cloud ? entryOf(cloud, env, folders) : {};
    const value = (...keys: string[]): string | undefined =>
        [...keys.map((key) => entry[key]), ...keys.map((key) => env[`OS_${key.toUpperCase()}`])].find(Boolean);
    const ca = env.OS_CACERT || entry.cacert;
    const operator = {
        authUrl: value("auth_url"),
        regionName: selection.region ?? (env.OS_REGION_NAME || entry.region_name),
        username: value("username"),
        userId: value("user_id"),
        password: value("password"),
        projectName: value("project_name", "tenant_name"),
        projectId: value("project_id", "tenant_id"),
        userDomainName: value("user_domain_name", "domain_name"),
        userDomainId: value("user_domain_id", "domain_id"),
        projectDomainName: value("project_domain_name", "domain_name"),
        projectDomainId: value("project_domain_id", "domain_id"),
        applicationCredentialId: value("application_credential_id"),
        applicationCredentialName: value("application_credential_name"),
        applicationCredentialSecret: value("application_credential_secret"),
        caCert: ca && (ca.includes("-----BEGIN") ? ca : readFileSync(ca, "utf8")),
        insecure: /^(?:true|1)$/i.test(env.OS_INSECURE ?? "") || /^(?:false|no)$/i.test(entry.verify ?? ""),
        interface: value("endpoint_type", "interface")?.replace(/URL$/, ""),
    } satisfies Operator;
    const defaultDomain = value("default_domain") ?? "default";
    if (!operator.userDomainName) operator.userDomainId ??= defaultDomain;
    if (!operator.projectDomainName) operator.projectDomainId ??= defaultDomain;

    const missing = missingCredentials(operator).map(({ field, why }) => {
        const key = field.replace(/[A-Z]/g, "_$&");
        return `\n    ${cloud ? `auth.${key.toLowerCase()}` : `OS_${key.toUpperCase()}`} is required ${why}`;
    });
    if (missing.length === 0) return operator;
    const source = cloud ? `The entry "${cloud}" of clouds.yaml is incomplete` : "Set OS_CLOUD, or source an openrc";
    throw new Error(`${source}:${missing.join("")}`);
}

function configFolders(): string[] {
    return [process.cwd(), join(userInfo().homedir, ".config/openstack"), "/etc/openstack"];
}

/** One cloud's settings and those under its `auth`, from all three files. */
function entryOf(cloud: string, env: NodeJS.ProcessEnv, folders: string[]): Entry {
    const read = (file: string, name: string, ...first: string[]): Entry | undefined => {
        const paths = ["yaml", "yml"].flatMap((ending) => folders.map((folder) => join(folder, `${file}.${ending}`)));
        const path = [...first, ...paths].find(existsSync);
        if (!path) return undefined;
        // Every value stays text, or a password of digits would lose its zeros. An error's own message quotes the file.
        const document = parseDocument(readFileSync(path, "utf8"), { schema: "failsafe", merge: true });
        const [error] = document.errors;
        if (error) throw new Error(`${path} is not valid YAML at line ${error.linePos?.[0].line}`);
        const content = document.toJS();
        const found = (content?.clouds ?? content?.["public-clouds"])?.[name];
        return found && { ...found, ...found.auth };
    };
    const own = read("clouds", cloud, env.OS_CLIENT_CONFIG_FILE ?? "");
    if (!own) throw new Error(`There is no cloud "${cloud}" in a clouds.yaml. Looked in ${folders.join(", ")}.`);
    const profile = own.profile ?? own.cloud;
    return { ...(profile && read("clouds-public", profile)), ...own, ...read("secure", cloud) };
}
