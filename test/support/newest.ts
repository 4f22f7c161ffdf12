import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { findHost, hostImage, KUBERNETES_PROGRAMS, loadImages } from "../../components/infrastructure/local/hosts";
import { hostDaemon } from "../../components/infrastructure/local/hosts/records";
import { COMPONENTS, packComponent } from "../../components/infrastructure/local/image/container-images";
import { Layer } from "../../components/infrastructure/local/image/layer";
import { cachePath } from "../../components/infrastructure/local/system/files";
import { run } from "./run";

/** A release of Kubernetes that slow/newest.prepare.sh has built, with its images. CoreDNS only sleeps. */
export class BuiltRelease {
    private constructor(
        readonly version: string,
        private readonly archives: Record<string, string>,
    ) {}

    static async pack(version: string, folder: string) {
        const [image, programs] = [hostImage(), cachePath("newest", version, "bin")];
        const list = ["config", "images", "list", "--kubernetes-version", version];
        const names = (await run(join(programs, "kubeadm"), list)).split("\n");
        const layer = (name: string) => new Layer(join(folder, `${name}-${version}`), image.root);
        const namesOf = (component: string) => names.filter((name) => name.includes(`/${component}:`));

        const [etcd, pause] = [layer("etcd"), layer("pause")];
        for (const name of ["etcd", "etcdctl", "etcdutl"])
            await etcd.add(`usr/local/bin/${name}`, join(programs, name));
        await pause.addPrograms("/usr/bin/sleep");
        const archives = {
            etcd: await etcd.pack(namesOf("etcd")),
            pause: await pause.pack([...namesOf("pause"), ...namesOf("coredns")], { Entrypoint: ["sleep", "1000d"] }),
        };
        for (const component of COMPONENTS)
            archives[component] = await packComponent(image, component, version, programs, folder);
        return new BuiltRelease(version, archives);
    }

    /** Puts it where a machine's own image would have it. */
    async installOn(name: string) {
        const host = await findHost(name);
        const folder = `/proc/${hostDaemon(host).pid}/root/opt/kubernetes/${this.version}`;
        mkdirSync(folder);
        for (const program of KUBERNETES_PROGRAMS)
            copyFileSync(cachePath("newest", this.version, "bin", program), join(folder, program));
        const { pause, "kube-proxy": proxy } = this.archives;
        await loadImages(host, name.startsWith("control-plane") ? Object.values(this.archives) : [pause, proxy]);
    }
}
