import { readFileSync } from "node:fs";
import { KubernetesApi } from "./api";

const read = (file: string): string => readFileSync(`/var/run/secrets/kubernetes.io/serviceaccount/${file}`, "utf8");

/** For a program in a pod: its own cluster, as its ServiceAccount. */
export function inClusterApi(): KubernetesApi {
    const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
    return new KubernetesApi({
        server: `https://${host}:${port}`,
        caCertificate: read("ca.crt"),
        token: () => read("token"),
    });
}
