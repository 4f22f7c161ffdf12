import { existsSync, readFileSync } from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import { parse } from "yaml";
import type { ApiAccess } from "../../kubernetes/api";

/** The settings by which a Kubernetes provider finds its cluster. */
export interface Connection {
    kubeconfig?: string;
    context?: string;
    cluster?: string;
    clusterIdentifier?: string;
}

type Named<Key extends string> = ({ name: string } & Partial<Record<Key, Record<string, string | undefined>>>)[];

export interface Kubeconfig {
    "current-context"?: string;
    contexts?: Named<"context">;
    clusters?: Named<"cluster">;
    users?: Named<"user">;
}

/** Pulumi gives a provider an output for each of its settings, though the SDK declares none. */
export function connectionOf(provider: pulumi.ProviderResource): Record<keyof Connection, pulumi.Output<string>> {
    const setting = (key: keyof Connection): pulumi.Output<string> => pulumi.output<string>(Reflect.get(provider, key));
    return {
        kubeconfig: setting("kubeconfig"),
        context: unsetIfUnknown(setting("context")),
        cluster: unsetIfUnknown(setting("cluster")),
        clusterIdentifier: unsetIfUnknown(setting("clusterIdentifier")),
    };
}

/** A preview takes a setting that was never given for unknown, and would then plan a move to another cluster. */
function unsetIfUnknown(setting: pulumi.Output<string>): pulumi.Output<string> {
    const evenIfUnknown = true;
    const known = (value: unknown): unknown => (pulumi.isUnknown(value) ? undefined : value);
    return Reflect.apply(setting.apply, setting, [known, evenIfUnknown]) as pulumi.Output<string>;
}

/** The setting is either a kubeconfig or the path of one. Undefined for anything else, such as a list of paths. */
export function readKubeconfig(setting = ""): Kubeconfig | undefined {
    try {
        const config = parse(existsSync(setting) ? readFileSync(setting, "utf8") : setting) as Kubeconfig | null;
        return config?.users && config;
    } catch {
        // The parser's message would quote the credentials.
        return undefined;
    }
}

/** Undefined unless it logs in with a certificate that the kubeconfig itself holds, as kubeadm's do. */
export function certificateLoginOf(connection: Connection): ApiAccess | undefined {
    const config = readKubeconfig(connection.kubeconfig);
    const named = <Entry extends { name: string }>(entries?: Entry[], name?: string): Entry | undefined =>
        entries?.find((entry) => entry.name === name);
    const context = named(config?.contexts, connection.context ?? config?.["current-context"])?.context;
    const cluster = named(config?.clusters, connection.cluster ?? context?.cluster)?.cluster ?? {};
    const user = named(config?.users, context?.user)?.user ?? {};
    const [caCertificate, certificate, key] = [
        cluster["certificate-authority-data"],
        user["client-certificate-data"],
        user["client-key-data"],
    ].map((data = "") => Buffer.from(data, "base64").toString());
    const { server } = cluster;
    const isDirect = !cluster["proxy-url"] && !cluster["tls-server-name"] && !user.as;
    return server && caCertificate && certificate && key && isDirect
        ? { server: server.replace(/\/$/, ""), caCertificate, certificate, key }
        : undefined;
}
