import { stringify } from "yaml";

export interface KubeconfigParts {
    name: string;
    server: string;
    caCertificate: string;
    /** Without these it names a cluster but no user. */
    certificate?: string;
    key?: string;
}

export function kubeconfig({ name, server, caCertificate, certificate, key }: KubeconfigParts): string {
    const base64 = (pem: string): string => Buffer.from(pem).toString("base64");
    const user = certificate &&
        key && { "client-certificate-data": base64(certificate), "client-key-data": base64(key) };
    return stringify(
        {
            apiVersion: "v1",
            kind: "Config",
            clusters: [{ name, cluster: { server, "certificate-authority-data": base64(caCertificate) } }],
            ...(user && { users: [{ name, user }] }),
            contexts: [{ name, context: { cluster: name, ...(user && { user: name }) } }],
            "current-context": name,
        },
        { version: "1.1", lineWidth: 0 },
    );
}
