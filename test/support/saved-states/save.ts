// save.ts INFRASTRUCTURE...: builds a cluster on each, and saves its state as a fixture of this release.
import { version } from "../../../package.json";
import { inPlace, saveState } from "./saved-state";

async function main() {
    for (const kind of process.argv.slice(2)) {
        await inPlace(kind, async (project, place) => {
            project.writeStack(await place.furnish());
            await project.up();
            await saveState(project, place, `${version}-${kind}`);
            // The other places take their hosts down themselves.
            if (kind === "local") await project.destroy();
        });
    }
}

void main();
