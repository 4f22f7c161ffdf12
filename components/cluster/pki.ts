import { createHash } from "node:crypto";
import * as pulumi from "@pulumi/pulumi";
import type * as tls from "@pulumi/tls";
import { deriveSecret } from "../machine/derived-keys";
import { AUTHORITY_HOURS, type Credential, issue, newAuthority, newKey } from "./certificates";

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

    private lastingKey(purpose: string): tls.PrivateKey {
        const key = newKey(`${this.name}-${purpose}`, this.forever());
        this.#lastingKeys.push(key.publicKeyPem);
        return key;
    }

    private authority(purpose: string, commonName: string): Credential {
        return newAuthority(`${this.name}-${purpose}`, commonName, this.forever(), this.lastingKey(purpose));
    }

    private client(user: string, group: string, validityPeriodHours: number, earlyRenewalHours: number): Credential {
        const subject = { commonName: `pulumi-kubeadm-${user}`, organization: group };
        const request = { subject, use: "client_auth", validityPeriodHours, earlyRenewalHours } as const;
        return issue(`${this.name}-${user}`, this.ca, request, { parent: this });
    }
}
