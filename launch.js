// Runs index.ts, compiling first only if a source file is newer than the last build.
const { execFileSync } = require("node:child_process");
const { readdirSync, statSync, utimesSync } = require("node:fs");
const { join } = require("node:path");

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(join(__dirname, folder), { recursive: true }).map((file) => join(folder, file));

const compiled = join(__dirname, "dist", "index.js");
const built = modified(compiled);
const sources = ["index.ts", ...filesIn("components"), ...filesIn("stacks")].filter((file) => file.endsWith(".ts"));
if (sources.some((file) => modified(join(__dirname, file)) > built)) {
    execFileSync(process.execPath, [require.resolve("typescript/bin/tsc")], { cwd: __dirname, stdio: "inherit" });
    utimesSync(compiled, new Date(), new Date());
}

module.exports = require(compiled);
