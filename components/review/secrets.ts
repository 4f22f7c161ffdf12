/** What Pulumi prints in place of a secret. */
export const SECRET = "[secret]";

const SECRET_KEY =
    /(?:password|passwd|passphrase|(?:^|[-_])(?:pass|pwd)|secret|token|credential|kubeconfig|(?:private|secret|access|api)[-_]?key(?:[-_]?base)?|user[-_]?data)s?$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z ]{0,50}-----|$)/g;
const URL_LOGIN = /(?<=:\/\/)[^\s/]{1,500}(?=@)/g;

/** A comment is read by more people than the state is, so what merely looks like a secret stays out of it too. */
export function looksSecret(path: PropertyKey[], value: unknown): boolean {
    return typeof value !== "boolean" && path.some((key) => SECRET_KEY.test(String(key)));
}

/** Whether a map is like `{ name: DB_PASSWORD, value: … }` in a container's `env`. */
export function namesSecret(entries: Map<string, unknown>): boolean {
    const name = entries.get("name");
    return typeof name === "string" && SECRET_KEY.test(name);
}

export function withoutCredentials(text: string): string {
    return text.replace(PRIVATE_KEY, SECRET).replace(URL_LOGIN, SECRET);
}
