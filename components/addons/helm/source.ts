import type * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { kindOf } from "./checks";
import { cached, digestOf, portablePath } from "./files";
import { pullChart } from "./registry";
import type { ReleaseSpec } from "./spec";

type Source = Pick<k8s.helm.v3.ReleaseArgs, "chart" | "version" | "repositoryOpts"> & { digest?: string };

/** How the plugin is to find a release's chart. Nothing is downloaded until `after` has a value. */
export function sourceOf(spec: ReleaseSpec, after: pulumi.Input<unknown>): Source {
    const { repository, version = "", credentials, caCertificate } = spec;
    const inRegistry = repository !== undefined && kindOf(repository) === "oci";
    const chart = inRegistry ? `${repository.replace(/\/+$/, "")}/${spec.chart}` : spec.chart;

    if (kindOf(chart) === "path") return { chart: portablePath(chart), digest: digestOf(chart) };
    if (kindOf(chart) === "oci") {
        if (!credentials && !caCertificate) return { chart, version };
        const archive = pulumi
            .output({ address: chart, version, credentials, caCertificate, after })
            .apply(async (wanted) => cached(await pullChart(wanted), "tgz"));
        return { chart: pulumi.unsecret(archive), version };
    }
    return {
        chart,
        version: spec.version,
        repositoryOpts: {
            repo: repository,
            username: credentials?.username,
            password: credentials && pulumi.secret(credentials.password),
            caFile: caCertificate && pulumi.output(caCertificate).apply((pem) => cached(pem, "pem")),
        },
    };
}
