import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { CHECKOUT, Project } from "../project";
import { type Place, PLACES } from "./places";

/** Holds `<release>-<infrastructure>.json.gz`. A file is never changed once its release is out. */
export const SAVED_STATES = join(CHECKOUT, "test/fixtures/states");

const STORED = ["Pulumi.test.yaml", "stacks/test.yaml"];

/** Runs work in a new project, and then takes down all that the infrastructure needed. */
export async function inPlace(kind: string, work: (project: Project, place: Place) => Promise<void>) {
    const project = await Project.create();
    const undoings = [() => rmSync(project.folder, { recursive: true })] as (() => unknown)[];
    try {
        await work(project, await PLACES[kind](project, (undo) => undoings.unshift(undo)));
    } finally {
        for (const undo of undoings) await undo();
    }
}

/** What a user would have stored. Secrets stay encrypted, and where the code was is left out. */
export async function saveState(project: Project, { ids }: Place, name: string) {
    const files = Object.fromEntries(STORED.map((file) => [file, readFileSync(project.path(file), "utf8")]));
    const state = JSON.parse(await project.pulumi("stack", "export"), (key, value) =>
        key === "sourcePosition" || key === "stackTrace" ? undefined : value,
    );
    writeFileSync(join(SAVED_STATES, `${name}.json.gz`), gzipSync(JSON.stringify({ ids, files, state })));
}

export async function loadState(project: Project, place: Place, file: string) {
    const { ids, files, state } = JSON.parse(gunzipSync(readFileSync(join(SAVED_STATES, file))).toString());
    for (const name of STORED) project.write(name, files[name]);
    const text = Object.keys(ids).reduce(
        (json, key) => json.replaceAll(ids[key], place.ids[key]),
        JSON.stringify(state),
    );
    project.write("state.json", text);
    await project.pulumi("stack", "import", "--file", "state.json");
}
