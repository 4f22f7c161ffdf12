import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import ignore from "ignore";

/** Inside the program's folder, since the plugin takes paths, and each path is an input that must suit teammates. */
const CACHE = "./.pulumi-kubeadm";

export function sha256(content: string | Buffer): string {
    return createHash("sha256").update(content).digest("hex");
}

/** The same path in every checkout. */
export function portablePath(path: string): string {
    return `./${relative(process.cwd(), path).replaceAll(sep, "/")}`;
}

/** Changes when a chart's folder or archive does, which the plugin itself would not notice. */
export function digestOf(chart: string): string {
    if (statSync(chart).isFile()) return sha256(readFileSync(chart));
    const rules = join(chart, ".helmignore");
    const ignored = ignore({ ignorecase: false }).add(
        [".git", existsSync(rules) ? readFileSync(rules, "utf8") : ""].join("\n"),
    );
    const filesIn = (folder: string): string[] =>
        readdirSync(join(chart, folder)).flatMap((name) => {
            const isFolder = statSync(join(chart, folder, name)).isDirectory();
            const path = `${folder}${name}${isFolder ? "/" : ""}`;
            if (ignored.ignores(path)) return [];
            return isFolder ? filesIn(path) : [path];
        });
    const files = filesIn("").sort();
    return sha256(JSON.stringify(files.map((path) => [path, sha256(readFileSync(join(chart, path)))])));
}

/** The path of a file that holds `content`, and is named after it. */
export function cached(content: string | Buffer, extension: string): string {
    const path = `${CACHE}/${sha256(content)}.${extension}`;
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${CACHE}/.gitignore`, "*\n");
    // The plugin may be reading it for another release.
    const draft = `${path}.${randomUUID()}`;
    writeFileSync(draft, content);
    renameSync(draft, path);
    return path;
}
