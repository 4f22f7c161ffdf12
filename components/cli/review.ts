import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import { failureOf } from "../review/failure";
import { failedPreview, parsePreview, type Preview } from "../review/preview";
import { review } from "../review/review";
import { type Command, UsageError } from "./command";

/** Just under the longest string that Node.js can hold. */
const MAX_MEBIBYTES = 500;
const MAX_MINUTES = 60;

export const command: Command = {
    usage: `Usage: pulumi-kubeadm review [OPTIONS] [-- OPTIONS OF PULUMI PREVIEW]

Previews the Pulumi project in this folder, and prints what would change as Markdown.

  -s, --stack NAME         the stack (default: the selected one)
  --fail-on-destructive    exit with 3 if a machine or data would be destroyed
  --pulumi PROGRAM         the Pulumi CLI (default: pulumi)
  --from FILE              read the output of \`pulumi preview --json --show-sames --show-replacement-steps\`
                           instead

Exits with 1 if the preview failed or was refused, and with 2 if there is no review.`,

    async run(args) {
        const end = args.includes("--") ? args.indexOf("--") : args.length;
        const { values } = parseArgs({
            args: args.slice(0, end),
            options: {
                stack: { type: "string", short: "s" },
                "fail-on-destructive": { type: "boolean" },
                pulumi: { type: "string", default: "pulumi" },
                from: { type: "string" },
            },
        });
        const { stack, from, pulumi } = values;
        const passed = args.slice(end + 1);
        if (from && passed.length > 0) throw new UsageError("With --from, Pulumi is not run and takes no options.");

        const preview = from
            ? readPreview(from)
            : runPreview(pulumi, [...(stack ? ["--stack", stack] : []), ...passed]);
        const { verdict, markdown } = review(preview, stack);
        process.stdout.write(markdown);
        if (verdict === "failed") return 1;
        return verdict === "destructive" && values["fail-on-destructive"] ? 3 : 0;
    },
};

function readPreview(file: string): Preview {
    if (statSync(file).size > MAX_MEBIBYTES * 2 ** 20) {
        throw new Error(`${file} is over the limit of ${MAX_MEBIBYTES} MiB.`);
    }
    return parsePreview(new TextDecoder().decode(readFileSync(file)));
}

function runPreview(pulumi: string, args: string[]): Preview {
    const { error, status, stdout, stderr } = spawnSync(
        pulumi,
        ["preview", "--json", "--show-sames", "--show-replacement-steps", "--non-interactive", ...args],
        {
            encoding: "utf8",
            // After each resource the engine would build the whole state, only to throw it away.
            env: { ...process.env, PULUMI_ENABLE_STREAMING_JSON_PREVIEW: "false", PULUMI_SKIP_CHECKPOINTS: "true" },
            maxBuffer: MAX_MEBIBYTES * 2 ** 20,
            timeout: MAX_MINUTES * 60_000,
        },
    );
    if (error) {
        const causes: Record<string, string> = {
            ENOENT: `There is no program ${pulumi}. Install the Pulumi CLI, or name it with --pulumi.`,
            ENOBUFS: `The preview is over the limit of ${MAX_MEBIBYTES} MiB.`,
            ETIMEDOUT: `The preview took over ${MAX_MINUTES} minutes.`,
        };
        throw new Error(causes[(error as NodeJS.ErrnoException).code ?? ""] ?? error.message);
    }
    if (status === 0) return parsePreview(stdout);
    // Without a login, a stack or its passphrase there is no JSON, and some later failures are not in it either.
    const preview = stdout.startsWith("{") ? parsePreview(stdout) : undefined;
    return preview?.diagnostics?.length && failureOf(preview)
        ? preview
        : failedPreview(stderr || "Pulumi stopped without saying why.");
}
