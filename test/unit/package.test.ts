import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, normalize } from "node:path";
import ts from "typescript";
import { publicArguments } from "../../tools/public-arguments";
import { CHECKOUT } from "../support/project";
import { run } from "../support/run";

const manifest = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
const entries = Object.keys(manifest.exports).filter((path) => manifest.exports[path].types);
const specifierOf = (entry: string) => join("pulumi-kubeadm", entry);
const sourcesIn = (folder: string) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
        .map((entry) => join(entry.parentPath, entry.name).slice(CHECKOUT.length + 1));

describe("the package", function () {
    this.timeout(300_000);
    let shipped: string[];
    let user: string;
    const node = async (...args: string[]) => JSON.parse(await run(process.execPath, args, { cwd: user }));

    before(async () => {
        await run("npm", ["run", "build"], { cwd: CHECKOUT });
        const listing = await run("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], { cwd: CHECKOUT });
        shipped = JSON.parse(listing.slice(listing.search(/^\[/m)))[0].files.map(({ path }) => path);
        user = mkdtempSync(join(tmpdir(), "package-user-"));
        mkdirSync(join(user, "node_modules"));
        symlinkSync(CHECKOUT, join(user, "node_modules/pulumi-kubeadm"));
    });
    after(() => rmSync(user, { recursive: true }));

    it("ships what it exports, and every file that is read at run time", () => {
        const exported = Object.values(manifest.exports).flatMap((to) =>
            typeof to === "string" ? to : Object.values(to),
        );
        const read = sourcesIn("components").filter((file) => !file.endsWith(".ts"));
        const needed = [...exported, ...Object.values<string>(manifest.bin), ...read].map(normalize);
        assert.deepEqual(
            needed.filter((file) => !shipped.includes(file)),
            [],
        );
    });

    it("ships no test, tool, state or source", () => {
        const belongs = /^(?:dist\/components\/|components\/.*(?<!\.ts)$|[A-Z]+(?:\.md)?$|package\.json$)/;
        assert.deepEqual(
            shipped.filter((file) => !belongs.test(file)),
            [],
        );
    });

    it("depends on every package that its code and types import", () => {
        const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
        const strays = shipped
            .filter((file) => /\.(?:js|d\.ts)$/.test(file))
            .flatMap((file) => ts.preProcessFile(readFileSync(join(CHECKOUT, file), "utf8"), true, true).importedFiles)
            .map(({ fileName }) => fileName)
            .filter((name) => !/^(?:\.|node:)/.test(name) && !declared.some((one) => `${name}/`.startsWith(`${one}/`)));
        assert.deepEqual([...new Set(strays)], []);
    });

    it("exports the provider of every dynamic resource", () => {
        const kinds = sourcesIn("components").flatMap((file) =>
            [...readFileSync(join(CHECKOUT, file), "utf8").matchAll(/new DynamicResource<[^(]*\(\s*"(\w+)"/g)].map(
                ([, kind]) => `./providers/${kind.replace(/\B(?=[A-Z])/g, "-").toLowerCase()}`,
            ),
        );
        assert.ok(kinds.includes("./providers/ssh-host"));
        assert.deepEqual(
            kinds.filter((path) => !manifest.exports[path]),
            [],
        );
    });

    for (const entry of entries) {
        const specifier = specifierOf(entry);

        it(`gives ${specifier} alike to require and import, with no resource made and no other cloud's SDK`, async () => {
            const script = `
                import { createRequire } from "node:module";
                const require = createRequire(${JSON.stringify(join(CHECKOUT, "index.js"))});
                let resources = 0;
                require("@pulumi/pulumi/runtime/resource").registerResource = () => resources++;
                const imported = Object.keys(await import("${specifier}"));
                const required = Object.keys(require("${specifier}"));
                console.log(JSON.stringify({ imported, required, resources, loaded: Object.keys(require.cache) }));`;
            const { imported, required, resources, loaded } = await node("--input-type=module", "--eval", script);
            assert.ok(required.length > 0);
            assert.deepEqual(
                required.filter((name) => !imported.includes(name)),
                [],
            );
            assert.equal(resources, 0);
            for (const cloud of ["aws", "openstack"].filter((name) => entry !== `./${name}`)) {
                assert.deepEqual(
                    loaded.filter((file) => file.includes(`/@pulumi/${cloud}/`)),
                    [],
                );
            }
            // The Kubernetes SDK loads each of its hundreds of classes on first use.
            assert.ok(!loaded.some((file) => file.endsWith("/@pulumi/kubernetes/core/v1/pod.js")));
        });

        it(`has types for ${specifier} under node10, node16 and bundler resolution`, () => {
            const { Node10, Node16, Bundler } = ts.ModuleResolutionKind;
            for (const moduleResolution of [Node10, Node16, Bundler]) {
                const { resolvedModule } = ts.resolveModuleName(
                    specifier,
                    join(user, "index.ts"),
                    { moduleResolution },
                    ts.sys,
                );
                assert.equal(resolvedModule?.resolvedFileName, join(CHECKOUT, manifest.exports[entry].types));
            }
        });
    }

    it("keeps the doc comment of every argument in its types", () => {
        const commentsIn = (from: "sources" | "types") =>
            Object.fromEntries(publicArguments(from).map(({ path, comment }) => [path, comment?.replace(/\s+/g, " ")]));
        const comments = commentsIn("types");
        assert.match(comments["SshInfrastructure.hosts.*.bastion.port"], /@default 22/);
        assert.deepEqual(comments, commentsIn("sources"));
    });
});
