import type * as pulumi from "@pulumi/pulumi";
import * as tls from "@pulumi/tls";

export const AUTHORITY_HOURS = 10 * 8760;

export interface Credential {
    certificate: pulumi.Output<string>;
    key: pulumi.Output<string>;
}

export interface CertificateRequest {
    subject: { commonName: string; organization?: string };
    use: "client_auth" | "server_auth";
    dnsNames?: string[];
    validityPeriodHours: number;
    earlyRenewalHours: number;
}

export function newKey(name: string, opts: pulumi.CustomResourceOptions): tls.PrivateKey {
    return new tls.PrivateKey(name, { algorithm: "ECDSA", ecdsaCurve: "P256" }, opts);
}

export function newAuthority(
    name: string,
    commonName: string,
    opts: pulumi.CustomResourceOptions,
    { privateKeyPem }: tls.PrivateKey = newKey(name, opts),
): Credential {
    const { certPem } = new tls.SelfSignedCert(
        name,
        {
            privateKeyPem,
            subject: { commonName },
            isCaCertificate: true,
            setSubjectKeyId: true,
            allowedUses: ["cert_signing", "crl_signing", "digital_signature"],
            validityPeriodHours: AUTHORITY_HOURS,
        },
        opts,
    );
    return { certificate: certPem, key: privateKeyPem };
}

/** A new key, with a certificate from `authority` that is good for one use. */
export function issue(
    name: string,
    authority: Credential,
    { subject, use, dnsNames, ...lifetime }: CertificateRequest,
    opts: pulumi.CustomResourceOptions,
): Credential {
    const { privateKeyPem } = newKey(name, opts);
    const { certRequestPem } = new tls.CertRequest(name, { privateKeyPem, subject, dnsNames }, opts);
    const { certPem } = new tls.LocallySignedCert(
        name,
        {
            certRequestPem,
            caCertPem: authority.certificate,
            caPrivateKeyPem: authority.key,
            allowedUses: ["digital_signature", use],
            ...lifetime,
        },
        opts,
    );
    return { certificate: certPem, key: privateKeyPem };
}
