// Copies the arguments' doc comments into dist's declarations. tsc drops those that stand inside a zod schema.
import { writeFileSync } from "node:fs";
import type ts from "typescript";
import { publicArguments } from "./public-arguments";

const bare = publicArguments("types").filter(({ comment }) => !comment);
const written = new Map(bare.length > 0 ? publicArguments("sources").map(({ path, comment }) => [path, comment]) : []);

const insertions = new Map<ts.SourceFile, Map<number, string>>();
for (const { path, declaration } of bare) {
    const file = declaration.getSourceFile();
    const start = declaration.getStart();
    const newLine = `\n${" ".repeat(file.getLineAndCharacterOfPosition(start).character)}`;
    const comment = written.get(path)?.replaceAll(/\n\s*/g, `${newLine} `);
    if (comment) insertions.set(file, (insertions.get(file) ?? new Map()).set(start, comment + newLine));
}

for (const [file, comments] of insertions) {
    const lastFirst = [...comments].sort(([a], [b]) => b - a);
    const text = lastFirst.reduce((rest, [at, comment]) => rest.slice(0, at) + comment + rest.slice(at), file.text);
    writeFileSync(file.fileName, text);
}
