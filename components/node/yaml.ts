import { stringify } from "yaml";

/** YAML 1.1 takes these for line breaks or forbids them, yet the library leaves them as they are. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** YAML 1.1, as kubeadm and cloud-init read it. All text is quoted, so `no` and `1.30` stay text. */
export function toYaml(...documents: object[]): string {
    return documents
        .map((document) =>
            stringify(document, {
                version: "1.1",
                defaultStringType: "QUOTE_DOUBLE",
                doubleQuotedAsJSON: true,
                aliasDuplicateObjects: false,
                lineWidth: 0,
            }),
        )
        .join("---\n")
        .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
