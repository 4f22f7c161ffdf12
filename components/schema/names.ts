import { z } from "zod";

const LABEL = "[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?";
export const DNS_NAME = new RegExp(`^(?=.{1,253}$)${LABEL}(?:\\.${LABEL})*$`);

/** A name that serves as a host name and as the name of any Kubernetes or cloud object. */
export function shortName(maxLength: number): z.ZodString {
    return z
        .string()
        .regex(
            new RegExp(`^(?=.{1,${maxLength}}$)[a-z](?:[-a-z0-9]*[a-z0-9])?$`),
            `must be up to ${maxLength} lower-case letters, digits and hyphens, starting with a letter and not ending in a hyphen`,
        );
}

export const dnsName = z.string().regex(DNS_NAME, "must be a lower-case DNS name such as k8s.example.org");

export const httpUrl = z
    .url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" })
    .regex(/^[^\s"'\\]*$/, "must have its spaces, quotes and backslashes percent-encoded");

export const certificates = z
    .string()
    .regex(/-----BEGIN CERTIFICATE-----[^]+-----END CERTIFICATE-----/, "must be PEM text, not the name of a file")
    .refine((pem) => !pem.includes("PRIVATE KEY"), "must hold certificates only, but holds a private key")
    .transform((pem) => `${pem.replaceAll("\r\n", "\n").trim()}\n`);
