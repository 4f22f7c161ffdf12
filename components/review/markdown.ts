import { withoutCredentials } from "./secrets";

const MAX_SPAN = 100;
const MAX_LINE = 400;

/** One line of at most `length` characters, without credentials or characters that would hide or reorder text. */
function printable(text: string, length: number): string {
    const clean = withoutCredentials(text);
    const cut = clean.length > length ? `${clean.slice(0, length - 1)}…` : clean;
    return cut.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, (character) => (character === "\t" ? " " : "\uFFFD"));
}

/** All text from a preview goes into code, where GitHub sees no markup, link, mention or issue number. */
export function code(text: string): string {
    const line = printable(text, MAX_SPAN) || " ";
    const ticks = ticksAround(line, 1);
    const pad = /^[` ]|[` ]$/.test(line) && line.trim() !== "" ? " " : "";
    return ticks + pad + line + pad + ticks;
}

/** As many of the lines as fit in about `bytes`. */
export function codeBlock(language: string, lines: string[], bytes: number): string {
    const shown = lines.map((line) => printable(line, MAX_LINE));
    const body = fitted(shown, bytes, (left) => `… and ${left} more`).join("\n");
    const fence = ticksAround(body, 3);
    return `${fence}${language}\n${body}\n${fence}`;
}

function ticksAround(text: string, least: number): string {
    return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** As many of the first `parts` as fit in `bytes`, and then a note of how many are left out. */
export function fitted(parts: string[], bytes: number, note: (left: number) => string): string[] {
    let room = bytes;
    const end = parts.findIndex((part) => (room -= Buffer.byteLength(part) + 2) < 0);
    return end === -1 ? parts : [...parts.slice(0, end), note(parts.length - end)];
}

/** A key's lines would no longer be known for one once they are apart. */
export function linesIn(text: string): string[] {
    return withoutCredentials(text).split(/\r?\n/);
}
