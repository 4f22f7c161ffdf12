import { parseArgs } from "node:util";
import { byTheBook } from "./by-the-book";
import { median } from "./measure";
import { clusterLife, firstPreview } from "./ours";

/** One round of each suite gives, for each case, our seconds and the baseline's. */
const SUITES: Record<string, () => Promise<Record<string, [number, number]>>> = {
    async cluster() {
        const shape = { controlPlanes: 1, workers: 3 };
        const book = await byTheBook(shape);
        const ours = await clusterLife(shape);
        return {
            "host start to all nodes Ready, 1 + 3 / by the book": [ours.hostsToReady, book],
            "pulumi up from nothing, 1 + 3 / by the book": [ours.create, book],
            "unchanged pulumi up / by the book": [ours.unchanged, book],
            "pulumi up that adds a worker / by the book": [ours.addWorker, book],
            "pulumi up that removes a worker / by the book": [ours.removeWorker, book],
            "pulumi destroy / by the book": [ours.destroy, book],
        };
    },
    async available() {
        const shape = { controlPlanes: 3, workers: 3 };
        const book = await byTheBook(shape);
        return {
            "host start to all nodes Ready, 3 + 3 / by the book": [(await clusterLife(shape)).hostsToReady, book],
        };
    },
    async preview() {
        const of = (workers: number) => firstPreview({ controlPlanes: 3, workers });
        return {
            "first preview, 3 + 10 / an empty program": [await of(10), await firstPreview()],
            "first preview, 3 + 500 / 3 + 50": [await of(500), await of(50)],
        };
    },
};

async function main() {
    const { values, positionals } = parseArgs({
        allowPositionals: true,
        options: { json: { type: "boolean" }, rounds: { type: "string", default: "3" } },
    });
    const unknown = positionals.find((suite) => !Object.hasOwn(SUITES, suite));
    if (unknown) throw new Error(`There is no suite "${unknown}". The suites are ${Object.keys(SUITES).join(", ")}.`);
    if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error("--rounds must be a whole number from 1.");

    const samples: Record<string, [number, number][]> = {};
    for (const suite of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
        for (let round = 1; round <= Number(values.rounds); round++) {
            console.error(`${suite}: round ${round} of ${values.rounds}`);
            for (const [name, pair] of Object.entries(await SUITES[suite]())) (samples[name] ??= []).push(pair);
        }
    }

    const rounded = (value: number) => Number(value.toFixed(2));
    const results = Object.entries(samples).map(([name, pairs]) => {
        const [ours, baseline] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
        return { name, seconds: rounded(ours), baselineSeconds: rounded(baseline), ratio: rounded(ours / baseline) };
    });
    if (values.json) console.log(JSON.stringify(results, null, 2));
    else console.table(results);
}

main().catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
});
