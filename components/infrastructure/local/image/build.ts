import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { copyTo, makeFolder, namesIn, scriptPath, writeRecord } from "../system/files";
import { allFinished, contained, run } from "../system/run";
import { packContainerImages } from "./container-images";
import { type HostImage, imageAt, KUBERNETES_PROGRAMS } from "./layout";
import { DEBIAN_KEYRING, KUBERNETES_VERSIONS, RECIPE } from "./recipe";
import { importArchives } from "./store";

export type Progress = (message: string) => void;

const DOWNLOAD = { seconds: 1800 };
const RUNTIME_FILES = [
    ...["containerd", "containerd-shim-runc-v2", "ctr"].map((name) => `usr/bin/${name}`),
    "usr/sbin/runc",
    "usr/lib/systemd/system/containerd.service",
];

/** Builds the image somewhere inside the empty folder `workshop`. */
export async function buildImage(workshop: string, progress: Progress): Promise<HostImage> {
    const image = imageAt(join(workshop, "image"));
    const conda = join(workshop, "conda");
    await makeFolder(image.store);

    progress("Building the host image, once. 1/4: downloading Debian and Kubernetes");
    await allFinished([installDebian(image), downloadFromConda(conda)]);
    await fillRuntimeLayer(image, conda);

    progress("Building the host image. 2/4: packing container images");
    const archives = await packContainerImages(image, conda, join(workshop, "archives"));

    progress("Building the host image. 3/4: configuring Debian");
    const leftOut = [...Object.values(RECIPE.runtimePackages), ...RECIPE.containerPackages];
    await run(contained("chroot", image.root, "bash", "-s", ...leftOut), {
        stdin: await readFile(scriptPath("image", "configure.sh"), "utf8"),
        seconds: 600,
    });

    progress("Building the host image. 4/4: unpacking container images");
    await importArchives(image, image.store, archives);
    return image;
}

async function installDebian({ root }: HostImage): Promise<void> {
    const { suite, mirror, packages, runtimePackages, containerPackages } = RECIPE;
    const include = [...packages, ...Object.values(runtimePackages), ...containerPackages].join(",");
    const source = `deb [signed-by=${DEBIAN_KEYRING}] ${mirror} ${suite} main`;
    await run(contained("mmdebstrap", "--variant=minbase", `--include=${include}`, suite, root, source), DOWNLOAD);
}

/** Leaves the programs of each Kubernetes version in `<folder>/<version>/bin`, and CoreDNS in `<folder>/coredns/bin`. */
async function downloadFromConda(folder: string): Promise<void> {
    const create = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
    const install = (name: string, packages: string[]): Promise<string> =>
        run([...create, "--root-prefix", join(folder, "cache"), "--prefix", join(folder, name), ...packages], DOWNLOAD);

    await install("coredns", [`coredns=${RECIPE.coreDns}`]);
    for (const version of KUBERNETES_VERSIONS) {
        const packages = ["server", "node", "client"].map((part) => `kubernetes-${part}=${version}`);
        await install(version, packages);
    }
}

async function fillRuntimeLayer(image: HostImage, conda: string): Promise<void> {
    const { root, runtime } = image;
    for (const file of RUNTIME_FILES) await copyTo(join(runtime, file), join(root, file));
    for (const plugin of await namesIn(join(root, "usr/lib/cni"))) {
        await copyTo(join(runtime, "opt/cni/bin", plugin), join(root, "usr/lib/cni", plugin));
    }
    for (const version of KUBERNETES_VERSIONS) {
        for (const name of KUBERNETES_PROGRAMS) {
            await copyTo(image.binary(name, version), join(conda, version, "bin", name));
        }
    }

    const versions = Object.entries(RECIPE.runtimePackages).map(async ([part, name]) => {
        const version = await run(["chroot", root, "dpkg-query", "--show", "--showformat=${Version}", name]);
        return [part, version.match(/\d+\.\d+\.\d+/)?.[0]];
    });
    await writeRecord(image.versionsFile, Object.fromEntries(await Promise.all(versions)));
}
