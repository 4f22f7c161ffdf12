import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { INFRASTRUCTURES } from "../../stacks/infrastructures";
import { inPlace, loadState, SAVED_STATES } from "../support/saved-states/saved-state";

/**
 * Certificates are renewed as the fixtures age, the cluster's copy of a login follows the test cloud's CA, and a
 * program that runs in the cluster is named after its code.
 */
const MAY_BE_REPLACED = /^\S+ (LocallySignedCert test-admin|Secret test-\S+|ConfigMap test-\S+-program)$/;

describe("a state that a release has saved", () => {
    const files = readdirSync(SAVED_STATES);
    const kindOf = (file: string) => /-(\w+)\.json\.gz$/.exec(file)[1];

    it("exists for every infrastructure", () => {
        assert.deepEqual(new Set(files.map(kindOf)), new Set(Object.keys(INFRASTRUCTURES)));
    });

    for (const file of files) {
        it(`${file} previews without replacing or deleting anything`, () =>
            inPlace(kindOf(file), async (project, place) => {
                await loadState(project, place, file);
                const changes = await project.preview();
                const losses = changes.filter((change) => !/^(create|update) /.test(change));
                assert.deepEqual(
                    losses.filter((change) => !MAY_BE_REPLACED.test(change)),
                    [],
                );
                // An update in place can stop, resize or rebuild a server, and a second Setup would be a new machine.
                assert.deepEqual(
                    changes.filter((change) => /^\S+ (Instance|LocalHost|SshHost) |^create Setup /.test(change)),
                    [],
                );
            }));
    }
});
