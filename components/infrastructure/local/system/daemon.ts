import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync, readlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Duplex } from "node:stream";
import { PermanentError } from "../../../engine/wait";
import { cgroupsNamed, createCgroup, destroyCgroups } from "./cgroups";
import { readRecord, sha256, writeRecord } from "./files";
import { allFinished, lastLines } from "./run";

/**
 * Reports its PID as the machine sees it, and runs the command only when told to. If we die first it just exits,
 * so a daemon that runs is always on record and fully prepared.
 */
const GATE = 'read -r pid _ </proc/self/stat && echo "$pid" >&3 && read -r _ <&3 && exec "$@" 3>&-';

interface DaemonRecord {
    pid: number;
    cgroups: string[];
}

export interface Launch {
    /** The start of a command line that enters the daemon's namespaces. */
    enter: string[];
    /** Runs once the namespaces exist, before the command. */
    prepare?(pid: number): Promise<void>;
    command: string[];
    /** Its share of busy processors. @default 1 */
    weight?: number;
}

/** A process that outlives us. It runs in `folder`, and in cgroups of its own that find all that it started. */
export class Daemon {
    readonly #record: string;
    readonly #log: string;

    constructor(readonly folder: string) {
        this.#record = join(folder, "process.json");
        this.#log = join(folder, "process.log");
    }

    /** Undefined unless it is running. */
    get pid(): number | undefined {
        const { pid, cgroups: [cgroup] = [] } = readRecord<DaemonRecord>(this.#record) ?? {};
        try {
            // A zombie has no namespaces, and a process that was given the same PID later has other cgroups.
            readlinkSync(`/proc/${pid}/ns/net`);
            return cgroup && readFileSync(`/proc/${pid}/cgroup`, "utf8").includes(basename(cgroup)) ? pid : undefined;
        } catch {
            return undefined;
        }
    }

    /** Its PID, or an error with its last words. */
    demandPid(what: string): number {
        const { pid } = this;
        if (pid !== undefined) return pid;
        throw new PermanentError(`${what} has stopped:\n${lastLines(readFileSync(this.#log, "utf8"))}`);
    }

    /** Starts it, in place of any earlier one. */
    async start({ enter, prepare, command, weight = 1 }: Launch): Promise<void> {
        await this.kill();
        const log = openSync(this.#log, "w");
        const [program = "", ...args] = [...enter, "sh", "-c", GATE, "gate", ...command];
        const child = spawn(program, args, {
            cwd: this.folder,
            env: { PATH: process.env.PATH },
            stdio: ["ignore", log, log, "pipe"],
            detached: true,
        });
        closeSync(log);
        const gate = child.stdio[3] as Duplex;
        try {
            const pid = await new Promise<number>((resolve, reject) => {
                gate.once("data", (line) => resolve(Number(line))).on("error", reject);
                child.on("error", reject);
                child.on("exit", () => reject(new Error(lastLines(readFileSync(this.#log, "utf8")))));
            });
            const cgroups = await cgroupsNamed(`pulumi-kubeadm-${sha256(this.folder).slice(0, 16)}`);
            await writeRecord(this.#record, { pid, cgroups } satisfies DaemonRecord);
            await allFinished(cgroups.map((cgroup) => createCgroup(cgroup, pid, weight)));
            await prepare?.(pid);
            await new Promise((resolve) => gate.write("\n", resolve));
        } finally {
            gate.destroy();
            child.unref();
        }
    }

    /** Ends it and all that it started, at once. It need not be running. */
    async kill(): Promise<void> {
        await destroyCgroups(readRecord<DaemonRecord>(this.#record)?.cgroups ?? []);
        await rm(this.#record, { force: true });
    }
}
