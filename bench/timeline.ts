// A picture of where the time of one `pulumi up` goes.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type Project, PULUMI } from "../test/support/project";
import { LiveCluster } from "./life";
import { stopwatch } from "./measure";
import { stackOf } from "./stacks";

interface Span {
    label: string;
    start: number;
    end: number;
}

/** What each kind of resource spends its time on. Any other is preparation. */
const PHASES: Record<string, string> = {
    LocalHost: "start",
    HostKey: "boot",
    Setup: "install",
    Bootstrap: "kubeadm init",
    Member: "join",
    Readiness: "wait for Ready",
};
const [LABELS, PLOT, ROW] = [230, 560, 18];

export function drawBringUp() {
    return LiveCluster.use(async ({ project }) => {
        project.writeStack(stackOf({ controlPlanes: 1, workers: 3 }));
        return draw(await spansOfUp(project));
    });
}

/** The engine's events have only whole seconds, so this times its lines as they come. */
async function spansOfUp(project: Project): Promise<Span[]> {
    const elapsed = stopwatch();
    const args = ["up", "--yes", "--skip-preview", "--non-interactive"];
    const engine = spawn(PULUMI, args, { cwd: project.folder, env: project.env });
    const succeeded = new Promise((resolve) => engine.on("close", (code) => resolve(code === 0)));
    const spans = new Map<string, Span>();
    for await (const line of createInterface(engine.stdout)) {
        const [, kind, name] = /(?:tls|dynamic)\S*:(\w+) test-?(\S*) creat(?:ing|ed)/.exec(line) ?? [];
        if (!kind || kind === "Quorum" || kind === "Protection") continue;
        const label = PHASES[kind] ? `${PHASES[kind]} ${name}`.trim() : "keys, network, load balancer";
        const { seconds } = elapsed();
        spans.set(label, { label, start: spans.get(label)?.start ?? seconds, end: seconds });
    }
    if (!(await succeeded)) throw new Error("pulumi up failed.");
    const work = [...spans.values()];
    return [
        { label: "Pulumi and the program start", start: 0, end: work[0].start },
        ...work,
        { label: "Pulumi ends", start: Math.max(...work.map(({ end }) => end)), end: elapsed().seconds },
    ];
}

function draw(spans: Span[]) {
    const total = spans.at(-1).end;
    const x = (seconds: number) => Math.round((seconds / total) * PLOT);
    const height = (spans.length + 2) * ROW;
    const ticks = Array.from({ length: Math.floor(total / 2) + 1 }, (_, index) => index * 2).map(
        (seconds) =>
            `<path d="M${LABELS + x(seconds)} ${ROW}V${height}" stroke="#ddd"/>` +
            `<text x="${LABELS + x(seconds)}" y="13" text-anchor="middle">${seconds} s</text>`,
    );
    const rows = spans.map(
        ({ label, start, end }, index) =>
            `<text x="8" y="${(index + 2) * ROW}">${label}</text>` +
            `<rect x="${LABELS + x(start)}" y="${(index + 2) * ROW - 11}" width="${Math.max(x(end - start), 1)}" height="13" fill="#326ce5"/>`,
    );
    return [
        `<svg xmlns="http://www.w3.org/2000/svg" width="${LABELS + PLOT + 20}" height="${height}" font-family="sans-serif" font-size="12">`,
        `<rect width="100%" height="100%" fill="#fff"/>`,
        ...ticks,
        ...rows,
        "</svg>\n",
    ].join("\n");
}
