import * as pulumi from "@pulumi/pulumi";
import { AUTHORITY_HOURS, type Credential, issue, newAuthority } from "../../cluster/certificates";
import { ADAPTER, hostOf, TAS_SERVICE } from "./names";

/**
 * An authority for TAS alone. TAS serves any client of the authority that it trusts, so with the cluster's, every
 * kubelet could call it.
 */
export class TasCertificates extends pulumi.ComponentResource {
    readonly authority: pulumi.Output<string>;
    readonly tas: Credential;
    readonly adapter: Credential;
    readonly scheduler: Credential;

    constructor(name: string, opts?: pulumi.ComponentResourceOptions) {
        super("kubeadm:index:TasCertificates", name, {}, opts);
        const child = { parent: this };
        const authority = newAuthority(`${name}-ca`, "telemetry-aware-scheduling", { ...child, ignoreChanges: ["*"] });
        // As long as the authority, since an expiry would stop scheduling in a cluster that nobody has touched.
        const lifetime = { validityPeriodHours: AUTHORITY_HOURS, earlyRenewalHours: 0 };
        const server = (purpose: string, host: string): Credential =>
            issue(
                `${name}-${purpose}`,
                authority,
                { subject: { commonName: host }, dnsNames: [host], use: "server_auth", ...lifetime },
                child,
            );

        this.authority = authority.certificate;
        this.tas = server("server", hostOf(TAS_SERVICE));
        this.adapter = server("adapter", hostOf(ADAPTER));
        this.scheduler = issue(
            `${name}-scheduler`,
            authority,
            { subject: { commonName: "kube-scheduler" }, use: "client_auth", ...lifetime },
            child,
        );
        this.registerOutputs();
    }
}
