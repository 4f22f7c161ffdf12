import { parseDocument, stringify } from "yaml";
import type { ApiAccess } from "./api";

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

/** Reads back a kubeconfig that `kubeconfig` wrote. */
export function accessOf(text: string): ApiAccess {
    const document = parseDocument(text);
    const field = (...path: (string | number)[]): string => {
        const value = document.getIn(path);
        if (typeof value === "string" && !document.hasIn(["clusters", 1])) return value;
        throw new Error(
            "That is not a stack's own kubeconfig. Get it with: pulumi stack output kubeconfig --show-secrets",
        );
    };
    return {
        server: field("clusters", 0, "cluster", "server"),
        caCertificate: atob(field("clusters", 0, "cluster", "certificate-authority-data")),
        certificate: atob(field("users", 0, "user", "client-certificate-data")),
        key: atob(field("users", 0, "user", "client-key-data")),
    };
}
