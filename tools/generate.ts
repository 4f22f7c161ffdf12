// Writes the files that are made from the schemas. With --check, fails instead if one is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { referenceText } from "./reference";
import { stackSchemaText } from "./stack-schema";

const FILES = { "stacks/stack.schema.json": stackSchemaText(), "docs/reference.md": referenceText() };

for (const [file, text] of Object.entries(FILES)) {
    const path = join(__dirname, "..", file);
    if (!process.argv.includes("--check")) {
        writeFileSync(path, text);
    } else if (readFileSync(path, "utf8") !== text) {
        console.error(`${file} is out of date. Run: npm run schema`);
        process.exitCode = 1;
    }
}
