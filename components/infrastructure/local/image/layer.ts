import { chmod, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { copyTo, makeFolder, removeFolder, sha256OfFile } from "../system/files";
import { run } from "../system/run";
import { ARCHITECTURE } from "./layout";

const PATH = "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/bin";

/** The files of a container image of one layer, gathered in `folder`. */
export class Layer {
    readonly #files: string;

    constructor(
        private readonly folder: string,
        private readonly debian: string,
    ) {
        this.#files = join(folder, "files");
    }

    add(path: string, source: string): Promise<void> {
        return copyTo(join(this.#files, path), source);
    }

    link(path: string, target: string): Promise<void> {
        return symlink(target, join(this.#files, path));
    }

    /** Adds Debian's programs, with the libraries that they load. */
    async addPrograms(...paths: string[]): Promise<void> {
        const libraries = (await run(["chroot", this.debian, "ldd", ...paths])).match(/\/\S+(?= \(0x)/g) ?? [];
        for (const path of new Set([...paths, ...libraries])) await this.add(path, join(this.debian, path));
    }

    async addBusybox(): Promise<void> {
        const busybox = join(this.debian, "usr/bin/busybox");
        await this.add("bin/busybox", busybox);
        for (const applet of (await run([busybox, "--list"])).trim().split("\n")) {
            if (applet !== "busybox") await this.link(`bin/${applet}`, "busybox");
        }
    }

    /** Turns the folder into an archive such as `docker save` writes, and returns its path. */
    async pack(names: string[], command: { Entrypoint?: string[]; Cmd?: string[] } = {}): Promise<string> {
        const { folder } = this;
        await makeFolder(join(this.#files, "tmp"));
        await chmod(join(this.#files, "tmp"), 0o1777);
        await run(["tar", "-C", this.#files, "-cf", join(folder, "layer.tar"), "."]);

        const rootfs = { type: "layers", diff_ids: [`sha256:${await sha256OfFile(join(folder, "layer.tar"))}`] };
        const config = { architecture: ARCHITECTURE, os: "linux", config: { Env: [PATH], ...command }, rootfs };
        const manifest = [{ Config: "config.json", RepoTags: names, Layers: ["layer.tar"] }];
        await writeFile(join(folder, "config.json"), JSON.stringify(config));
        await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));

        await run(["tar", "-C", folder, "-cf", `${folder}.tar`, "manifest.json", "config.json", "layer.tar"]);
        await removeFolder(folder);
        return `${folder}.tar`;
    }
}
