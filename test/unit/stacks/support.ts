import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { readStackFile } from "../../../stacks/stack-file";

export const MINIMAL = "kubernetesVersion: 1.34.3\ninfrastructure:\n  local: {}\n";
export const TOKEN = pulumi.secret("hunter2");

type Files = Record<string, string | Buffer>;

/** Opens `text` as test.yaml, beside `others`, in a stack whose one secret is `token`. */
export function open(text: string | Buffer, others: Files = {}) {
    const folder = mkdtempSync(join(tmpdir(), "stack-file-"));
    const before = process.cwd();
    try {
        process.chdir(folder);
        for (const [file, content] of Object.entries({ "test.yaml": text, ...others })) {
            mkdirSync(dirname(file), { recursive: true });
            writeFileSync(file, content);
        }
        return readStackFile("test.yaml", (key) => (key === "token" ? TOKEN : undefined));
    } finally {
        process.chdir(before);
        rmSync(folder, { recursive: true });
    }
}

export function read(text: string | Buffer, others?: Files) {
    const file = open(text, others);
    file.refuseProblems([]);
    return file.args;
}

export function errorOf(action: () => unknown): string {
    try {
        action();
    } catch (error) {
        return error.message;
    }
    assert.fail("it was accepted");
}

export function refusal(text: string | Buffer, others?: Files) {
    return errorOf(() => read(text, others));
}
