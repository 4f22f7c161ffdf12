import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { Kubectl } from "./kubectl";
import { attempt, run } from "./run";

export const CHECKOUT = join(__dirname, "..", "..");
export const PULUMI = join(CHECKOUT, "tools", "pulumi");

/** One thing that the engine did or would do, such as `create Member test-general-3`. */
export type Change = `${string} ${string} ${string}`;

/** A Pulumi project in a temporary folder, with a file backend, on the real engine. Its stack is named `test`. */
export class Project {
    readonly folder = mkdtempSync(join(tmpdir(), "pulumi-kubeadm-test-"));
    readonly env: NodeJS.ProcessEnv = {
        ...process.env,
        PULUMI_BACKEND_URL: `file://${this.folder}`,
        PULUMI_CONFIG_PASSPHRASE: "test",
        PULUMI_STACK: "test",
        // Pulumi's event log needs it.
        PULUMI_DEBUG_COMMANDS: "true",
    };
    /** All that the CLI has printed. */
    transcript = "";

    /** Without a `program` it runs this repository's own, on the file that `writeStack` gives it. */
    static async create(program = `module.exports = require(${JSON.stringify(join(CHECKOUT, "dist", "index.js"))});`) {
        const project = new Project();
        project.write(
            "Pulumi.yaml",
            stringify({ name: "test", runtime: { name: "nodejs", options: { typescript: false } } }),
        );
        project.write("package.json", "{}");
        project.write("index.js", program);
        mkdirSync(project.path("node_modules"));
        symlinkSync(CHECKOUT, project.path("node_modules/pulumi-kubeadm"));
        symlinkSync(join(CHECKOUT, "node_modules/@pulumi"), project.path("node_modules/@pulumi"));
        await project.pulumi("stack", "init", "test");
        return project;
    }

    path(file: string) {
        return join(this.folder, file);
    }

    write(file: string, content: string | Buffer) {
        mkdirSync(dirname(this.path(file)), { recursive: true });
        writeFileSync(this.path(file), content);
    }

    writeStack(args: object) {
        this.write("stacks/test.yaml", stringify(args));
    }

    async attempt(...args: string[]) {
        const outcome = await attempt(PULUMI, args.toSpliced(1, 0, "--non-interactive"), {
            cwd: this.folder,
            env: this.env,
        });
        this.transcript += outcome.output;
        return outcome;
    }

    async pulumi(...args: string[]) {
        const { ok, stdout, output } = await this.attempt(...args);
        assert.ok(ok, `pulumi ${args.join(" ")} failed:\n${output}`);
        return stdout;
    }

    /** The output of a command that must fail. */
    async failure(...args: string[]) {
        const { ok, output } = await this.attempt(...args);
        assert.ok(!ok, `pulumi ${args.join(" ")} succeeded:\n${output}`);
        return output;
    }

    /** The changes made, in the order in which they were finished. */
    up(...args: string[]) {
        return this.changesOf("up", "--yes", "--skip-preview", ...args);
    }

    preview(...args: string[]) {
        return this.changesOf("preview", ...args);
    }

    failedUp(...args: string[]) {
        return this.failure("up", "--yes", "--skip-preview", ...args);
    }

    refresh() {
        return this.pulumi("refresh", "--yes", "--skip-preview");
    }

    destroy() {
        return this.changesOf("destroy", "--yes", "--skip-preview");
    }

    async outputs() {
        return JSON.parse(await this.quietly("stack", "output", "--json", "--show-secrets"));
    }

    /** Its secrets are encrypted unless `--show-secrets` is given. */
    async state(...args: string[]) {
        return JSON.parse(await this.quietly("stack", "export", ...args));
    }

    async resources(...args: string[]) {
        return (await this.state(...args)).deployment.resources ?? [];
    }

    /** Every file of the backend, history and backups included. */
    storedState() {
        return readdirSync(this.path(".pulumi"), { recursive: true, withFileTypes: true })
            .filter((entry) => entry.isFile())
            .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
            .join("\n");
    }

    /** For the stack's `kubeconfig` output. */
    async kubectl() {
        this.write("kubeconfig", (await this.outputs()).kubeconfig);
        return new Kubectl(this.path("kubeconfig"));
    }

    /** Destroys what is left, and deletes the folder. */
    async dispose() {
        await this.attempt("cancel", "--yes");
        await this.destroy();
        rmSync(this.folder, { recursive: true });
    }

    /** For commands that are asked to show secrets, which so stay out of the transcript. */
    private quietly(...args: string[]) {
        return run(PULUMI, args, { cwd: this.folder, env: this.env });
    }

    private async changesOf(...args: string[]): Promise<Change[]> {
        const log = this.path("events.json");
        await this.pulumi(...args, "--event-log", log);
        return readFileSync(log, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line).resOutputsEvent?.metadata)
            .filter((step) => step && !["same", "refresh", "read"].includes(step.op))
            .map(({ op, type, urn }): Change => `${op} ${type.split(":").at(-1)} ${urn.split("::").at(-1)}`);
    }
}
