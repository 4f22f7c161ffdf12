/** What Pulumi prints in place of a secret. */
export const SECRET = "[secret]";

const SECRET_KEY =
    /(?:password|passwd|passphrase|secret|token|credentials?|kubeconfig|(?:private|secret|access|api)[-_]?key|user[-_]?data)$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/g;
const URL_LOGIN = /(?<=:\/\/)[^\s/]{1,500}(?=@)/g;

/** A comment is read by more people than the state is, so what merely looks like a secret stays out of it too. */
export function looksSecret(key: PropertyKey | undefined, value: unknown): boolean {
    return typeof key === "string" && SECRET_KEY.test(key) && ["string", "number"].includes(typeof value);
}

export function withoutCredentials(text: string): string {
    return text.replace(PRIVATE_KEY, SECRET).replace(URL_LOGIN, SECRET);
}
