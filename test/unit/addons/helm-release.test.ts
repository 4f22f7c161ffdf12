import assert from "node:assert/strict";
import { cpSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import fc from "fast-check";
import { HelmRelease } from "../../../components";
import { digestOf } from "../../../components/addons/helm/files";
import { inOrder, releaseListProblems } from "../../../components/addons/helm/release-list";
import { keepSecrets, mergeValues } from "../../../components/addons/helm/values";
import { formatPath } from "../../../components/schema/problems";
import { QUICK } from "../../support/property";
import { releasesOf, valueOf } from "./support";

const FOLDER = join(__dirname, "../../fixtures/web-chart");
const IN_REPOSITORY = { chart: "web", repository: "https://charts.example.org", version: "1.0.0" };

describe("a HelmRelease", () => {
    const refusals: [string, object, RegExp][] = [
        ["a version range", { ...IN_REPOSITORY, version: "^1.0.0" }, /version: must be a full version/],
        ["no version", { chart: "oci://example.org/web" }, /version: is required/],
        ["a tag", { chart: "oci://example.org:5000/web:1.0.0", version: "1.0.0" }, /chart: must not end in a tag/],
        ["the operator's own repositories", { chart: "stable/web", version: "1.0.0" }, /repository: is required/],
        ["a login in a URL", { ...IN_REPOSITORY, repository: "https://a:b@example.org" }, /use credentials/],
        ["missing files", { chart: "./none", valueFiles: ["no.yaml"] }, /chart: .*Chart.yaml\n.*no file no.yaml/],
        ["a rollback without a wait", { chart: FOLDER, wait: false, rollbackOnFailure: true }, /needs wait/],
        ["a misspelt setting", { chart: FOLDER, serviceAccount: { nmae: "x" } }, /serviceAccount.nmae: .*"name"/],
        ["the operator's current cluster", { chart: FOLDER }, /cluster: is required/],
    ];
    for (const [what, args, message] of refusals) {
        it(`refuses ${what}`, () =>
            assert.rejects(
                releasesOf(() => new HelmRelease("web", args)),
                message,
            ));
    }

    it("waits, rolls back and bounds its history by default", async () => {
        const { web } = await releasesOf((opts) => new HelmRelease("web", IN_REPOSITORY, opts));
        assert.deepEqual(
            [web.skipAwait, web.waitForJobs, web.atomic, web.timeout, web.maxHistory],
            [false, true, true, 300, 10],
        );
    });

    it("makes a secret of a plain password", async () => {
        const credentials = { username: "ci", password: "hunter2" };
        let made: HelmRelease;
        await releasesOf((opts) => (made = new HelmRelease("web", { ...IN_REPOSITORY, credentials }, opts)));
        assert.ok(await pulumi.isSecret(made.release.repositoryOpts));
    });
});

describe("the digest of a chart's folder", () => {
    let copy: string;
    beforeEach(() => cpSync(FOLDER, (copy = mkdtempSync(join(tmpdir(), "chart-"))), { recursive: true }));
    afterEach(() => rmSync(copy, { recursive: true }));

    it("follows the files' names and content, not the folder's place", () => {
        assert.equal(digestOf(copy), digestOf(FOLDER));
        renameSync(join(copy, "templates/objects.yaml"), join(copy, "templates/_objects.yaml"));
        const renamed = digestOf(copy);
        writeFileSync(join(copy, "values.yaml"), "");
        assert.equal(new Set([digestOf(FOLDER), renamed, digestOf(copy)]).size, 3);
    });

    it("leaves out what .helmignore does", () => {
        writeFileSync(join(copy, ".helmignore"), "*.swp\n");
        const before = digestOf(copy);
        writeFileSync(join(copy, "templates/objects.swp"), "");
        assert.equal(digestOf(copy), before);
    });
});

describe("values with a secret that the plugin would miss", () => {
    const token = pulumi.secret("hunter2");
    const isWhollySecret = async (values) => pulumi.Output.isInstance(values) && pulumi.isSecret(values);

    it("are secret as a whole, and no others are", async () => {
        for (const kind of ["Secret", pulumi.output("Secret")]) {
            assert.ok(await isWhollySecret(keepSecrets({ extra: { kind, token } }, [])));
        }
        assert.ok(!(await isWhollySecret(keepSecrets({ extra: { kind: "ConfigMap", token } }, []))));
    });

    it("are secret as a whole if the kind comes from a file", async () => {
        const folder = mkdtempSync(join(tmpdir(), "values-"));
        writeFileSync(join(folder, "values.yaml"), "extra: { kind: Secret }");
        const values = keepSecrets({ extra: { token } }, [join(folder, "values.yaml")]);
        rmSync(folder, { recursive: true });
        assert.ok(await isWhollySecret(values));
    });
});

describe("merging values", () => {
    const key = fc.constantFrom("a", "b", "constructor");
    const { values } = fc.letrec((tie) => ({
        values: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, fc.nat(), fc.array(fc.nat()), tie("values")), {
            noNullPrototype: true,
        }),
    }));

    it("joins maps and replaces lists", () => {
        const merged = mergeValues({ map: { a: 1, b: 1 }, list: [1, 2] }, undefined, { map: { b: 2 }, list: [] });
        assert.deepEqual(merged, { map: { a: 1, b: 2 }, list: [] });
    });

    it("gives the same whether or not a layer is an input", () =>
        fc.assert(
            fc.asyncProperty(values, values, async (under, over) => {
                assert.deepEqual(await valueOf(mergeValues(under, Promise.resolve(over))), mergeValues(under, over));
            }),
            QUICK,
        ));

    it("does not let one secret hide the other values", async () => {
        const merged = mergeValues({ login: { user: "a" } }, { login: { password: pulumi.secret("b") } });
        assert.equal(merged.login.user, "a");
        assert.ok(await pulumi.isSecret(merged.login.password));
    });
});

describe("a list of releases", () => {
    it("is made in an order that meets every `after`", () => {
        const names = [..."abcdef"];
        const afters = fc.tuple(...names.map((_, index) => fc.subarray(names.slice(0, index))));
        fc.assert(
            fc.property(afters, fc.shuffledSubarray(names, { minLength: names.length }), (after, written) => {
                const list = Object.fromEntries(written.map((name) => [name, { after: after[names.indexOf(name)] }]));
                const order = inOrder(list).entries.map(([name]) => name);
                assert.deepEqual([...order].sort(), names);
                return order.every((name, index) => list[name].after.every((other) => order.indexOf(other) < index));
            }),
            QUICK,
        );
    });

    it("names every cycle, unknown release and unpinned chart", () => {
        const problems = releaseListProblems({
            web: { ...IN_REPOSITORY, after: ["db", "cahce"] },
            db: { ...IN_REPOSITORY, version: undefined, after: ["web"] },
        });
        assert.deepEqual(
            problems.map(({ path }) => formatPath(path)),
            ["db.version", "db.after[0]", "web.after[1]"],
        );
    });
});
