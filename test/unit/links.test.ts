import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";

const ROOT = join(__dirname, "..", "..");
const parser = new MarkdownIt({ html: true });
const tokensOf = (file: string) => parser.parse(readFileSync(file, "utf8"), {});

function pagesIn(folder: string): string[] {
    return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = join(folder, entry.name);
        if (/^(\.|node_modules$|dist$)/.test(entry.name)) return [];
        return entry.isDirectory() ? pagesIn(path) : path.endsWith(".md") ? [path] : [];
    });
}

function relativeLinksIn(file: string) {
    return tokensOf(file)
        .flatMap((token) => token.children ?? [])
        .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
        .filter((link) => !URL.canParse(link));
}

/** The anchors that GitHub gives a page's headings. */
function anchorsIn(file: string) {
    return tokensOf(file)
        .filter((_token, index, tokens) => tokens[index - 1]?.type === "heading_open")
        .map(({ content }) => content.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ""))
        .map((words) => words.replaceAll(" ", "-"));
}

function resolves(link: string, page: string) {
    const [path, anchor] = link.split("#").map(decodeURIComponent);
    const target = path ? join(dirname(page), path) : page;
    return existsSync(target) && (!anchor || !target.endsWith(".md") || anchorsIn(target).includes(anchor));
}

describe("relative links", () => {
    it("are found in the README, pictures too", () => {
        assert.ok(pagesIn(".").includes("README.md"));
        assert.ok(relativeLinksIn(join(ROOT, "README.md")).includes("docs/architecture.svg"));
    });

    for (const page of pagesIn(".")) {
        it(`all resolve in ${page}`, () => {
            const file = join(ROOT, page);
            const broken = relativeLinksIn(file).filter((link) => !resolves(link, file));
            assert.deepEqual(broken, []);
        });
    }
});
