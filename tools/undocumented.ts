// Lists the public arguments that lack a doc comment, or are optional and lack a @default. Fails if there is one.
import { relative } from "node:path";
import { publicArguments } from "./public-arguments";

const gaps = new Map<string, string>();
for (const { path, optional, declaration, comment } of publicArguments("sources")) {
    if (comment && (!optional || comment.includes("@default"))) continue;
    const file = declaration.getSourceFile();
    const place = `${relative(".", file.fileName)}:${file.getLineAndCharacterOfPosition(declaration.getStart()).line + 1}`;
    if (!gaps.has(place)) gaps.set(place, `${path} has no ${comment ? "@default" : "doc comment"}`);
}
for (const [place, gap] of gaps) console.error(`${place}: ${gap}`);
process.exitCode = gaps.size > 0 ? 1 : 0;
