import fc from "fast-check";

/** Seeded and short, so that a failure repeats and the suite stays quick. */
export const QUICK = { seed: 20270102, numRuns: 100 };

const TRICKY = [
    ..."'\"`$\\#:;&|<>(){}[]!*?~%@,=- \n\r\t\u0085\u2028\ufeff\x7f",
    "$(id)",
    "${x}",
    "---",
    "no",
    "1.30",
    "é",
    "😀",
];

/** Text that is special to a shell or to YAML, mixed with any other. It holds no NUL. */
export const hostileText = fc
    .array(fc.oneof(fc.constantFrom(...TRICKY), fc.string({ unit: "grapheme", maxLength: 3 })), { maxLength: 12 })
    .map((parts) => parts.join("").replaceAll("\0", ""));
