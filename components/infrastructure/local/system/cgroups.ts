import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { waitFor } from "../../../engine/wait";

const ROOT = "/sys/fs/cgroup";
const KUBELET_CONTROLLERS = ["cpu", "cpuset", "hugetlb", "io", "memory", "pids"];

const isVersion2 = (): boolean => existsSync(join(ROOT, "cgroup.controllers"));

/**
 * Where a cgroup called `name` belongs, in each hierarchy. With version 1 that is below the caller's, whose limits
 * then hold. Version 2 gives no controllers to the children of a cgroup with processes, so there it is at the top.
 */
export async function cgroupsNamed(name: string): Promise<string[]> {
    if (isVersion2()) return [join(ROOT, name)];
    const memberships = (await readFile("/proc/self/cgroup", "utf8")).matchAll(/^\d+:(?:name=)?(.*?):(.*)$/gm);
    return [...memberships].flatMap(([, controllers, path = ""]) => {
        const mount = join(ROOT, controllers || "unified");
        // A container may have only its own part of the hierarchy mounted.
        const parent = [join(mount, path), mount].find(existsSync);
        return parent ? [join(parent, name)] : [];
    });
}

/** `weight` is its share of busy processors, where an ordinary cgroup has 1. */
export async function createCgroup(cgroup: string, firstProcess: number, weight: number): Promise<void> {
    await mkdir(cgroup);
    await (isVersion2() ? enableControllers() : inheritCpuset(cgroup));
    const [file, ordinary] = isVersion2() ? ["cpu.weight", 100] : ["cpu.shares", 1024];
    if (existsSync(join(cgroup, file))) await writeFile(join(cgroup, file), String(weight * ordinary));
    await writeFile(join(cgroup, "cgroup.procs"), String(firstProcess));
}

async function enableControllers(): Promise<void> {
    const available = (await readFile(join(ROOT, "cgroup.controllers"), "utf8")).split(/\s/);
    const wanted = KUBELET_CONTROLLERS.filter((controller) => available.includes(controller));
    await writeFile(join(ROOT, "cgroup.subtree_control"), wanted.map((controller) => `+${controller}`).join(" "));
}

/** A new cpuset is empty, and takes no process until it has processors and memory. */
async function inheritCpuset(cgroup: string): Promise<void> {
    for (const file of ["cpuset.cpus", "cpuset.mems"].filter((file) => existsSync(join(cgroup, file)))) {
        await writeFile(join(cgroup, file), await readFile(join(dirname(cgroup), file)));
    }
}

/** Kills every process in these cgroups and below them, and removes them. */
export async function destroyCgroups(cgroups: string[]): Promise<void> {
    for (const cgroup of cgroups) {
        await waitFor(`the processes in ${cgroup} to end`, 60, async () => {
            if (!existsSync(cgroup)) return;
            const tree = await deepestFirst(cgroup);
            for (const folder of tree) await killMembers(folder);
            for (const folder of tree) await rmdir(folder);
        });
    }
}

async function deepestFirst(cgroup: string): Promise<string[]> {
    const children = (await readdir(cgroup, { withFileTypes: true })).filter((entry) => entry.isDirectory());
    const below = await Promise.all(children.map(({ name }) => deepestFirst(join(cgroup, name))));
    return [...below.flat(), cgroup];
}

async function killMembers(cgroup: string): Promise<void> {
    const members = (await readFile(join(cgroup, "cgroup.procs"), "utf8")).split("\n").map(Number);
    // A process outside our PID namespace is listed as 0, which to `kill` would mean our own process group.
    for (const pid of members.filter((pid) => pid > 0)) {
        try {
            process.kill(pid, "SIGKILL");
        } catch (error) {
            if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
        }
    }
}
