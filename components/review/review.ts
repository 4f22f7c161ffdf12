import { detailsOf } from "./details";
import { type Failure, failureOf } from "./failure";
import { changesOf, findingsOf } from "./findings";
import { code, fitted } from "./markdown";
import { counted } from "./phrases";
import { parseUrn, type Preview } from "./preview";
import { resourcesOf } from "./resources";
import type { Finding } from "./rules/rule";

/** GitHub takes 65,536 characters in a comment. The rest is for our headings and for what a workflow adds. */
const MAX_BYTES = 60_000;

export interface Review {
    verdict: "unchanged" | "safe" | "destructive" | "failed";
    markdown: string;
}

/** A preview in the terms of clusters. `stack` names one that failed before it could name itself. */
export function review(preview: Preview, stack?: string): Review {
    const urn = preview.steps?.[0]?.urn;
    const name = urn ? parseUrn(urn).stack : stack;
    const heading = (text: string): string => `### ${name ? code(name) : "Stack"}: ${text}`;

    const failure = failureOf(preview);
    if (failure) {
        const title = heading(failure.isRefusal ? "the change is refused" : "the preview failed");
        return { verdict: "failed", markdown: page(title, ...reasonsFor(failure)) };
    }

    const resources = resourcesOf(preview);
    const changes = changesOf(resources);
    if (changes.length === 0) return { verdict: "unchanged", markdown: page(heading("no changes")) };

    const findings = findingsOf(resources);
    const destructive = findings.filter((finding) => finding.isDestructive);
    const others = findings.filter((finding) => !finding.isDestructive);
    const blocks = [heading(tally(destructive.length, others.length))];
    const room = (): number => MAX_BYTES - Buffer.byteLength(page(...blocks));

    if (destructive.length > 0) {
        blocks.push("#### ⚠️ Destroys machines or data", list(destructive, room() * 0.8));
        if (others.length > 0) blocks.push("#### Other changes");
    }
    if (others.length > 0) blocks.push(list(others, room() * 0.8));
    blocks.push(
        `<details><summary>Details of ${counted(changes.length, "resource")}</summary>`,
        ...fitted(detailsOf(changes), room(), (left) => `… and ${left} more, which \`pulumi preview --diff\` shows.`),
        "</details>",
    );
    return { verdict: destructive.length > 0 ? "destructive" : "safe", markdown: page(...blocks) };
}

function tally(destructive: number, others: number): string {
    if (destructive + others === 0) return "only Pulumi's own records change";
    if (destructive === 0) return `${counted(others, "change")}, nothing destructive`;
    return counted(destructive, "destructive change") + (others > 0 ? ` and ${counted(others, "other")}` : "");
}

function list(findings: Finding[], bytes: number): string {
    const items = findings.map(({ text }) => `- ${text}`);
    return fitted(items, bytes, (left) => `- **… and ${left} more, for which there is no room here**`).join("\n");
}

function reasonsFor({ reasons }: Failure): string[] {
    return [
        ...fitted(reasons, MAX_BYTES, (left) => `… and ${counted(left, "more error")}.`),
        "The preview did not finish, so what else would change is not known.",
    ];
}

function page(...blocks: string[]): string {
    return `${blocks.join("\n\n")}\n`;
}
