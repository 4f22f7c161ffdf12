// Compiles the sources into dist/ if one is newer than the last build. It checks no types, which is what takes long.
const { execFileSync } = require("node:child_process");
const { readdirSync, statSync, utimesSync } = require("node:fs");
const { join } = require("node:path");

const root = join(__dirname, "..");
const modified = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file));

const built = modified("dist/index.js");
const sources = ["index.ts", ...filesIn("components"), ...filesIn("stacks")].filter((file) => file.endsWith(".ts"));
if (sources.some((file) => modified(file) > built)) {
    const started = new Date();
    const quickly = "--noCheck --noResolve --declaration false --tsBuildInfoFile dist/.quick.tsbuildinfo".split(" ");
    execFileSync(process.execPath, [require.resolve("typescript/bin/tsc"), ...quickly], {
        cwd: root,
        stdio: "inherit",
    });
    require("./bundle");
    utimesSync(join(root, "dist/index.js"), started, started);
}
