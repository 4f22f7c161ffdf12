import { join } from "node:path";
import { run } from "../system/run";
import { Layer } from "./layer";
import type { HostImage } from "./layout";
import { ETCD_VERSION, KUBERNETES_VERSIONS, TEST_IMAGE } from "./recipe";

export const COMPONENTS = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy"];
/** `kubeadm upgrade` runs `pause -v` as a Job, and needs it to succeed. */
const PAUSE = '[ "$1" = -v ] || exec sleep 2147483647';
/** This CoreDNS is older than the `disable` lines in kubeadm's Corefile, which is its second argument. */
const COREDNS = 'sed "/^ *disable /d" "$2" >/dev/shm/Corefile && exec /coredns -conf /dev/shm/Corefile';

/** Packs what kubeadm would pull from the programs at hand, under the names it expects. Returns the archives. */
export async function packContainerImages(image: HostImage, conda: string, folder: string): Promise<string[]> {
    const layer = (name: string): Layer => new Layer(join(folder, name), image.root);
    const expected = await expectedNames(image);
    const namesOf = (component: string): string[] => expected.filter((name) => name.includes(`/${component}:`));
    const archives: string[] = [];

    for (const version of KUBERNETES_VERSIONS) {
        for (const component of COMPONENTS)
            archives.push(await packComponent(image, component, version, join(conda, version, "bin"), folder));
    }

    const [pause, test, coreDns, etcd] = [layer("pause"), layer("test"), layer("coredns"), layer("etcd")];
    for (const files of [pause, test, coreDns]) await files.addBusybox();
    await coreDns.add("coredns", join(conda, "coredns/bin/coredns"));
    await etcd.addPrograms("/usr/bin/etcd", "/usr/bin/etcdctl");
    await checkEtcdVersion(image);
    return [
        ...archives,
        await pause.pack(namesOf("pause"), { Entrypoint: ["/bin/sh", "-c", PAUSE, "pause"] }),
        await test.pack([TEST_IMAGE], { Cmd: ["sh"] }),
        await coreDns.pack(namesOf("coredns"), { Entrypoint: ["/bin/sh", "-c", COREDNS, "coredns"] }),
        await etcd.pack([`registry.k8s.io/etcd:${ETCD_VERSION}`]),
    ];
}

/** Packs one of Kubernetes' own images from the folder `programs`, and returns the archive. */
export async function packComponent(
    image: HostImage,
    component: string,
    version: string,
    programs: string,
    folder: string,
): Promise<string> {
    const files = new Layer(join(folder, `${component}-${version}`), image.root);
    await files.add(`usr/local/bin/${component}`, join(programs, component));
    // For its loader, which conda-forge's programs need although ldd calls them static.
    await files.addPrograms("/usr/bin/true");
    if (component === "kube-proxy") await addNetfilterTools(files, image.root);
    return files.pack([`registry.k8s.io/${component}:v${version}`]);
}

async function expectedNames(image: HostImage): Promise<string[]> {
    const lists = KUBERNETES_VERSIONS.map((version) =>
        run([image.binary("kubeadm", version), "config", "images", "list", "--kubernetes-version", version]),
    );
    return [...new Set((await Promise.all(lists)).flatMap((list) => list.trim().split("\n")))];
}

export async function addNetfilterTools(files: Layer, debian: string): Promise<void> {
    const extensions = (await run(["chroot", debian, "find", "/usr/lib", "-path", "*/xtables/*.so"]))
        .trim()
        .split("\n");
    await files.addPrograms("/usr/sbin/xtables-nft-multi", "/usr/sbin/nft", "/usr/sbin/conntrack", ...extensions);
    for (const tool of ["iptables", "ip6tables"].flatMap((name) => [name, `${name}-save`, `${name}-restore`])) {
        await files.link(`usr/sbin/${tool}`, "xtables-nft-multi");
    }
    await files.add("etc/protocols", join(debian, "etc/protocols"));
}

async function checkEtcdVersion({ root }: HostImage): Promise<void> {
    const version = (await run(["chroot", root, "etcd", "--version"])).match(/\d+\.\d+\.\d+/)?.[0];
    if (`${version}-0` !== ETCD_VERSION) {
        throw new Error(`Debian now has etcd ${version}, which must not be tagged ${ETCD_VERSION}: update the library`);
    }
}
