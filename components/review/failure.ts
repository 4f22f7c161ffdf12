import { codeBlock, linesIn } from "./markdown";
import { named } from "./phrases";
import { parseUrn, type Preview } from "./preview";

const BYTES_PER_ERROR = 12_000;

/** Pulumi's closing words, which give no cause. */
const NO_CAUSE = /^(?:preview failed|an unhandled error occurred: Program exited with non-zero exit code: -?\d+)$/;
const PROTECTED = /because it is protected|currently marked for protection/;
/** Our own checks of arguments, and any provider's check of a change. */
const REFUSAL = /^.* has (?:a problem|\d+ problems):/;

export interface Failure {
    /** Whether a check said no, as opposed to something breaking. */
    isRefusal: boolean;
    /** Blocks of Markdown. */
    reasons: string[];
}

/** Why the preview did not run to its end, if it did not. */
export function failureOf({ diagnostics = [], changeSummary }: Preview): Failure | undefined {
    const logged = (severity: string): { text: string; urn: string }[] =>
        diagnostics
            .filter((it) => it.severity === severity)
            .map(({ message = "", urn = "" }) => ({ text: message.replace(/^error: /, "").trim(), urn }));
    const errors = logged("error");
    if (errors.length === 0) {
        return changeSummary ? undefined : { isRefusal: false, reasons: ["It was stopped before its end."] };
    }

    const kept = errors.filter(({ text }) => PROTECTED.test(text)).map(({ urn }) => parseUrn(urn).name);
    const causes = errors.map(({ text }) => text).filter((text) => !NO_CAUSE.test(text) && !PROTECTED.test(text));
    if (kept.length + causes.length === 0) {
        // The program died without telling the engine. Only then is what it printed worth the risk of showing.
        const printed = [...logged("info#err"), ...errors].map(({ text }) => text);
        return { isRefusal: false, reasons: [quote(printed.join("\n"))] };
    }
    return {
        isRefusal: causes.every((text) => REFUSAL.test(text)),
        reasons: [
            ...(kept.length > 0 ? [`It would delete or replace what is protected: ${named([...new Set(kept)])}.`] : []),
            ...[...new Set(causes)].map(quote),
        ],
    };
}

function quote(text: string): string {
    return codeBlock("text", linesIn(text), BYTES_PER_ERROR);
}
