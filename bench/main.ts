import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { median, type Sample } from "./measure";
import { SUITES } from "./suites";
import { drawBringUp } from "./timeline";

async function measure(suites: string[], rounds: number) {
    const samples: Record<string, [Sample, Sample][]> = {};
    for (const suite of suites) {
        for (let round = 1; round <= rounds; round++) {
            console.error(`${suite}: round ${round} of ${rounds}`);
            for (const [name, pair] of Object.entries(await SUITES[suite]())) (samples[name] ??= []).push(pair);
        }
    }

    const rounded = (value: number) => Number(value.toFixed(2));
    return Object.entries(samples).map(([name, pairs]) => {
        const [ours, baseline] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].seconds)));
        const peakMebibytes = Math.round(Math.max(...pairs.map(([sample]) => sample.peakMebibytes ?? 0)));
        return {
            name,
            seconds: rounded(ours),
            baselineSeconds: rounded(baseline),
            ratio: rounded(ours / baseline),
            ...(peakMebibytes > 0 && { peakMebibytes }),
        };
    });
}

async function main() {
    const { values, positionals } = parseArgs({
        allowPositionals: true,
        options: { json: { type: "boolean" }, rounds: { type: "string", default: "3" }, timeline: { type: "string" } },
    });
    const unknown = positionals.find((suite) => !Object.hasOwn(SUITES, suite));
    if (unknown) throw new Error(`There is no suite "${unknown}". The suites are ${Object.keys(SUITES).join(", ")}.`);
    if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error("--rounds must be a whole number from 1.");
    if (values.timeline) return writeFileSync(values.timeline, await drawBringUp());

    const results = await measure(positionals.length > 0 ? positionals : Object.keys(SUITES), Number(values.rounds));
    if (values.json) console.log(JSON.stringify(results, null, 2));
    else console.table(results);
}

main().catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
});
