import { createHash } from "node:crypto";
import * as pulumi from "@pulumi/pulumi";
import * as tls from "@pulumi/tls";
import { deriveSecret } from "../machine/derived-keys";

const AUTHORITY_HOURS = 10 * 8760;

export interface Credential {
    certificate: pulumi.Output<string>;
    key: pulumi.Output<string>;
}

/** A cluster's identity, made before any machine, so that no credential ever has to be fetched from one. */
export class Pki extends pulumi.ComponentResource {
    readonly ca: Credential;
    readonly etcdCa: Credential;
    readonly frontProxyCa: Credential;
    readonly serviceAccount: { publicKey: pulumi.Output<string>; key: pulumi.Output<string> };
    readonly encryptionKey: pulumi.Output<string>;
    /** Changes if any of the above does. */
    readonly digest: pulumi.Output<string>;
    /** For people. It expires, is renewed, and has its rights from a binding that can be removed. */
    readonly admin: Credential;
    /**
     * For this library and the Kubernetes provider, whose refresh and destroy use whatever the state holds. It lasts
     * as long as the authority, and is kept only in the state, where the authority's key is too.
     */
    readonly automation: Credential;
    /** The public halves. */
    readonly #lastingKeys: pulumi.Output<string>[] = [];

    constructor(
        private readonly name: string,
        private readonly args: { adminCertificateHours: number; protect: boolean },
        opts: pulumi.ComponentResourceOptions,
    ) {
        super("kubeadm:index:Pki", name, {}, opts);
        this.ca = this.authority("ca", "kubernetes");
        this.etcdCa = this.authority("etcd-ca", "etcd-ca");
        this.frontProxyCa = this.authority("front-proxy-ca", "front-proxy-ca");

        const signer = this.lastingKey("service-account");
        this.serviceAccount = { publicKey: signer.publicKeyPem, key: signer.privateKeyPem };
        const seed = this.lastingKey("encryption");
        this.encryptionKey = seed.privateKeyPem.apply((pem) => deriveSecret(pem, "secrets at rest").toString("base64"));
        this.digest = pulumi
            .all([...this.#lastingKeys, this.ca.certificate, this.etcdCa.certificate, this.frontProxyCa.certificate])
            .apply((parts) => createHash("sha256").update(parts.join("")).digest("hex"));

        const hours = args.adminCertificateHours;
        this.admin = this.client("admin", "kubeadm:cluster-admins", hours, Math.floor(hours / 3));
        this.automation = this.client("automation", "system:masters", AUTHORITY_HOURS, 0);
        this.registerOutputs();
    }

    /** No new default, of this library or of the tls provider, may reissue these. */
    private forever(): pulumi.CustomResourceOptions {
        return { parent: this, ignoreChanges: ["*"], ...(this.args.protect && { protect: true }) };
    }

    private key(purpose: string, opts: pulumi.CustomResourceOptions): tls.PrivateKey {
        return new tls.PrivateKey(`${this.name}-${purpose}`, { algorithm: "ECDSA", ecdsaCurve: "P256" }, opts);
    }

    private lastingKey(purpose: string): tls.PrivateKey {
        const key = this.key(purpose, this.forever());
        this.#lastingKeys.push(key.publicKeyPem);
        return key;
    }

    private authority(purpose: string, commonName: string): Credential {
        const { privateKeyPem } = this.lastingKey(purpose);
        const { certPem } = new tls.SelfSignedCert(
            `${this.name}-${purpose}`,
            {
                privateKeyPem,
                subject: { commonName },
                isCaCertificate: true,
                setSubjectKeyId: true,
                allowedUses: ["cert_signing", "crl_signing", "digital_signature"],
                validityPeriodHours: AUTHORITY_HOURS,
            },
            this.forever(),
        );
        return { certificate: certPem, key: privateKeyPem };
    }

    private client(user: string, group: string, validityPeriodHours: number, earlyRenewalHours: number): Credential {
        const name = `${this.name}-${user}`;
        const { privateKeyPem } = this.key(user, { parent: this });
        const subject = { commonName: `pulumi-kubeadm-${user}`, organization: group };
        const { certRequestPem } = new tls.CertRequest(name, { privateKeyPem, subject }, { parent: this });
        const { certPem } = new tls.LocallySignedCert(
            name,
            {
                certRequestPem,
                caCertPem: this.ca.certificate,
                caPrivateKeyPem: this.ca.key,
                allowedUses: ["digital_signature", "client_auth"],
                validityPeriodHours,
                earlyRenewalHours,
            },
            { parent: this },
        );
        return { certificate: certPem, key: privateKeyPem };
    }
}
