import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { assertExamplePreviews, EXAMPLES, EXAMPLES_FOLDER } from "../support/examples";
import { run } from "../support/run";

describe("the programs in examples/", () => {
    it("are all named here", () => {
        const folders = readdirSync(EXAMPLES_FOLDER, { withFileTypes: true }).filter((entry) => entry.isDirectory());
        assert.deepEqual(folders.map(({ name }) => name).sort(), Object.values(EXAMPLES).flatMap(Object.keys).sort());
    });

    it("previews local, with its chart", async () => {
        assert.match(await assertExamplePreviews("local", EXAMPLES.none.local), /installs .*`hello`/);
    });

    it("previews ssh", () => assertExamplePreviews("ssh", EXAMPLES.none.ssh));

    it("type-check against the package's built types", () =>
        run(process.execPath, [require.resolve("typescript/bin/tsc"), "--noEmit", "--project", EXAMPLES_FOLDER]));
});
