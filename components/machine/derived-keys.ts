import { createECDH, createPrivateKey, hkdfSync } from "node:crypto";

/** 32 bytes that only the holder of a key can compute. They come from its bits, not from how its PEM is written. */
export function deriveSecret(privateKeyPem: string, purpose: string): Buffer {
    const { d = "" } = createPrivateKey(privateKeyPem).export({ format: "jwk" });
    return Buffer.from(hkdfSync("sha256", Buffer.from(d, "base64url"), "", purpose, 32));
}

export interface BootKey {
    privateKeyPem: string;
    publicKey: string;
}

const KEY_TYPE = "ecdsa-sha2-nistp256";

/** The host key for one machine's user-data. Deriving it spares each machine a resource. */
export function deriveBootKey(managementKeyPem: string, machineName: string): BootKey {
    const scalar = deriveSecret(managementKeyPem, `boot key of ${machineName}`);
    const pair = createECDH("prime256v1");
    pair.setPrivateKey(scalar);
    const point = pair.getPublicKey();

    const [d, x, y] = [scalar, point.subarray(1, 33), point.subarray(33)].map((part) => part.toString("base64url"));
    const privateKey = createPrivateKey({ format: "jwk", key: { kty: "EC", crv: "P-256", d, x, y } });
    const fields = [Buffer.from(KEY_TYPE), Buffer.from("nistp256"), point];
    const blob = Buffer.concat(fields.flatMap((field) => [Buffer.of(0, 0, 0, field.length), field]));
    return {
        privateKeyPem: privateKey.export({ type: "sec1", format: "pem" }).toString(),
        publicKey: `${KEY_TYPE} ${blob.toString("base64")}`,
    };
}
