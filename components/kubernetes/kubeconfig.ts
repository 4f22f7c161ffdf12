import { stringify } from "yaml";

export type KubeconfigParts = { name: string; server: string; caCertificate: string } & (
    { certificate: string; key: string } | { token: string }
);

export function kubeconfig(parts: KubeconfigParts): string {
    const { name, server, caCertificate } = parts;
    const base64 = (pem: string): string => Buffer.from(pem).toString("base64");
    const user =
        "token" in parts
            ? { token: parts.token }
            : { "client-certificate-data": base64(parts.certificate), "client-key-data": base64(parts.key) };
    return stringify(
        {
            apiVersion: "v1",
            kind: "Config",
            clusters: [{ name, cluster: { server, "certificate-authority-data": base64(caCertificate) } }],
            users: [{ name, user }],
            contexts: [{ name, context: { cluster: name, user: name } }],
            "current-context": name,
        },
        { version: "1.1", lineWidth: 0 },
    );
}
