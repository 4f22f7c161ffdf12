const SHORTEST_WORD = 4;

/** Masks each secret and each word of it, since a program may print only the password out of a secret command. */
export function redact(text: string, secrets: string[]): string {
    const words = secrets.flatMap((secret) => secret.split(/[\s"'=:@/,;]+/)).filter((w) => w.length >= SHORTEST_WORD);
    const longestFirst = [...new Set([...secrets, ...words])].filter(Boolean).sort((a, b) => b.length - a.length);
    // A placeholder that no secret holds keeps one mask from being masked again.
    return longestFirst.reduce((masked, word) => masked.replaceAll(word, "\0"), text).replaceAll("\0", "[secret]");
}
