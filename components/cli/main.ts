#!/usr/bin/env node
import { type Command, UsageError } from "./command";

/* eslint-disable @typescript-eslint/no-require-imports */

/** Each is loaded only when it is asked for, since some take Pulumi's SDK with them. */
const COMMANDS: Record<string, { summary: string; load(): Command }> = {
    review: { summary: "Puts a preview into words for a pull request", load: () => require("./review").command },
    status: { summary: "Shows a cluster's health at a glance", load: () => require("./status").command },
    artifacts: {
        summary: "Lists the files that an air-gapped site must mirror",
        load: () => require("./artifacts").command,
    },
};

function overview(): string {
    const width = Math.max(...Object.keys(COMMANDS).map((name) => name.length));
    const lines = Object.entries(COMMANDS).map(([name, { summary }]) => `  ${name.padEnd(width)}  ${summary}`);
    return ["Usage: pulumi-kubeadm COMMAND [--help]", "", ...lines].join("\n");
}

async function main([name = "", ...args]: string[]): Promise<number> {
    const isHelp = (arg: string): boolean => arg === "--help" || arg === "-h";
    const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name]?.load() : undefined;
    const usage = command?.usage ?? overview();
    if ([name, ...args].some(isHelp)) {
        console.log(usage);
        return 0;
    }
    try {
        if (!command) throw new UsageError(name ? `There is no command "${name}".` : "Name a command.");
        return await command.run(args);
    } catch (error) {
        const { message, code } = error as NodeJS.ErrnoException;
        const isUsage = error instanceof UsageError || String(code).startsWith("ERR_PARSE_ARGS");
        console.error(`pulumi-kubeadm: ${message}${isUsage ? `\n\n${usage}` : ""}`);
        return 2;
    }
}

void main(process.argv.slice(2)).then((code) => (process.exitCode = code));
