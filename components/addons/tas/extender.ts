import * as pulumi from "@pulumi/pulumi";
import type { TasCertificates } from "./certificates";
import { hostOf, TAS_PORT, TAS_SERVICE, TELEMETRY_RESOURCE } from "./names";
import type { TasSpec } from "./spec";

/**
 * The entry for `extenders` in a KubeSchedulerConfiguration. It names no file and needs no cluster DNS, so kubeadm's
 * static pod works as it is, also after an upgrade has rewritten it.
 */
export function schedulerExtender(
    { weight, ignorable }: TasSpec,
    address: pulumi.Input<string>,
    { authority, scheduler }: TasCertificates,
): object {
    const base64 = (pem: string): string => Buffer.from(pem).toString("base64");
    return {
        urlPrefix: pulumi.interpolate`https://${address}:${TAS_PORT}`,
        filterVerb: "scheduler/filter",
        prioritizeVerb: "scheduler/prioritize",
        weight,
        ignorable,
        managedResources: [{ name: TELEMETRY_RESOURCE, ignoredByScheduler: true }],
        enableHTTPS: true,
        tlsConfig: {
            serverName: hostOf(TAS_SERVICE),
            // Without an authority the scheduler would not verify TAS at all.
            caData: authority.apply(base64),
            certData: scheduler.certificate.apply(base64),
            keyData: pulumi.secret(scheduler.key.apply(base64)),
        },
    };
}
