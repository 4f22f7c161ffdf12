// Bundles each components/**/main.program.ts into the one file that addons/program.ts runs in a cluster.
const { readdirSync } = require("node:fs");
const { basename, dirname, join } = require("node:path");
const { buildSync } = require("esbuild");

const root = join(__dirname, "..");
const files = readdirSync(join(root, "components"), { recursive: true }).map((file) => join("components", file));

for (const entry of files.filter((file) => basename(file) === "main.program.ts")) {
    const { metafile } = buildSync({
        absWorkingDir: root,
        entryPoints: [entry],
        outfile: join("dist", dirname(entry), "main.bundle.cjs"),
        bundle: true,
        minify: true,
        platform: "node",
        target: "node20",
        metafile: true,
    });
    if (Object.keys(metafile.inputs).some((input) => input.includes("@pulumi/"))) {
        throw new Error(`${entry} imports Pulumi, which is too large for a ConfigMap. Use \`import type\`.`);
    }
}
