import { type Credentials, essentialsOf } from "../api/credentials";

/** Where the controller and the storage driver mount their Secret. */
export const CONFIG_FOLDER = "/etc/config";

type Value = string | number | boolean;

/** Keys by section. A list repeats its key, and what is undefined is left out. */
export type Sections = Record<string, Record<string, Value | Value[] | undefined>>;

const ESCAPES: Record<string, string> = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t" };

/** Whether gcfg, which reads cloud.conf, has a way to write this text. */
export function isEncodable(text: string): boolean {
    return !/[\r\0\p{Surrogate}]/u.test(text);
}

export function toGcfg(sections: Sections): string {
    const line = (key: string, value: Value): string => {
        if (!isEncodable(String(value))) throw new Error(`cloud.conf cannot hold the characters in ${key}`);
        return `${key}="${String(value).replace(/[\\"\n\t]/g, (character) => ESCAPES[character] ?? character)}"\n`;
    };
    return Object.entries(sections)
        .flatMap(([section, keys]) => [
            `[${section}]\n`,
            ...Object.entries(keys).flatMap(([key, values = []]) => [values].flat().map((value) => line(key, value))),
        ])
        .join("");
}

/** The files of the Secret: `cloud.conf`, and `ca.crt` if the cloud has an authority of its own. */
export function configFiles(credentials: Credentials, sections: Sections): Record<string, string> {
    const login = essentialsOf(credentials);
    const Global = {
        "auth-url": login.authUrl,
        region: login.regionName,
        "ca-file": login.caCert && `${CONFIG_FOLDER}/ca.crt`,
        "tls-insecure": login.insecure || undefined,
        username: login.username,
        "user-id": login.userId,
        "user-domain-name": login.userDomainName,
        "user-domain-id": login.userDomainId,
        password: login.password,
        "tenant-name": login.projectName,
        "tenant-id": login.projectId,
        "tenant-domain-name": login.projectDomainName,
        "tenant-domain-id": login.projectDomainId,
        "application-credential-id": login.applicationCredentialId,
        "application-credential-name": login.applicationCredentialName,
        "application-credential-secret": login.applicationCredentialSecret,
    };
    return { "cloud.conf": toGcfg({ Global, ...sections }), ...(login.caCert && { "ca.crt": login.caCert }) };
}
