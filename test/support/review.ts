import assert from "node:assert/strict";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { CHECKOUT, type Project, PULUMI } from "./project";
import { attempt } from "./run";

const parser = new MarkdownIt({ html: true, linkify: true });
const OWN_HTML = /^(?:<details><summary>Details of \d+ resources?<\/summary>|<\/details>)\n?$/;
const OWN_MARKUP = /^(?:heading|paragraph|bullet_list|list_item|strong)_(?:open|close)$|^inline$/;

/** What a reader gets from a review, by a CommonMark parser. Fails on any markup that a review does not write itself. */
export function rendered(markdown: string) {
    const tokens = parser.parse(markdown, {}).flatMap((token) => [token, ...(token.children ?? [])]);
    const page = { prose: "", code: [] as string[], markup: [] as string[] };
    for (const { type, content } of tokens) {
        if (type === "text") page.prose += content;
        else if (type === "code_inline" || type === "fence") page.code.push(content);
        else if (type === "html_block") assert.match(content, OWN_HTML);
        else assert.match(type, OWN_MARKUP);
        if (type !== "text") page.markup.push(type);
    }
    return page;
}

/** The items of a review's lists, without their code marks. */
export function findingsIn(markdown: string) {
    const [summary] = markdown.replaceAll("`", "").split("<details>");
    const [first, others = ""] = summary.split("#### Other changes");
    const items = (text: string) => text.match(/(?<=^- ).*/gm) ?? [];
    return first.includes("Destroys machines or data")
        ? { destructive: items(first), others: items(others) }
        : { destructive: [], others: items(first) };
}

/** Runs the command, as a check would, on the project's selected stack. */
export async function reviewOf(project: Project, env: object = {}) {
    const stack = project.env.PULUMI_STACK;
    const program = join(CHECKOUT, "dist/components/cli/main.js");
    const args = [program, "review", "--pulumi", PULUMI, "--stack", stack, "--fail-on-destructive"];
    const { ok, stdout, output } = await attempt("node", args, {
        cwd: project.folder,
        env: { ...project.env, ...env },
    });
    assert.equal(output, stdout);
    return { ok, markdown: stdout, ...findingsIn(stdout), ...rendered(stdout) };
}
