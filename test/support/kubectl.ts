import { dirname, join } from "node:path";
import { waitFor } from "../../components/engine/wait";
import { hostImage, KUBERNETES_VERSIONS, TEST_IMAGE } from "../../components/infrastructure/local/hosts";
import { attempt, run } from "./run";

/** The real kubectl, for one kubeconfig. */
export class Kubectl {
    private readonly program = hostImage().binary("kubectl", KUBERNETES_VERSIONS.at(-1));
    private readonly options: string[];

    constructor(readonly kubeconfig: string) {
        this.options = ["--kubeconfig", kubeconfig, "--cache-dir", join(dirname(kubeconfig), "kubectl-cache")];
    }

    run(...args: string[]) {
        return run(this.program, [...this.options, ...args]);
    }

    attempt(...args: string[]) {
        return attempt(this.program, [...this.options, ...args]);
    }

    async get(...args: string[]) {
        return JSON.parse(await this.run("get", "--output", "json", ...args));
    }

    apply(...items: object[]) {
        const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
        return run(this.program, [...this.options, "apply", "--filename", "-"], { input });
    }

    /** The names of the nodes that are Ready. */
    async readyNodes(): Promise<string[]> {
        const isReady = ({ status }) => status.conditions.some((c) => c.type === "Ready" && c.status === "True");
        return (await this.get("nodes")).items.filter(isReady).map((node) => node.metadata.name);
    }

    /** Starts a pod that serves its own name on port 8080, and waits for it. */
    async startPod(name: string, spec: object = {}) {
        const pod = {
            apiVersion: "v1",
            kind: "Pod",
            metadata: { name, labels: { app: name } },
            spec: webServer(name, spec),
        };
        await waitFor("the default ServiceAccount", 60, () => this.apply(pod));
        await this.run("wait", "--for=condition=Ready", `pod/${name}`, "--timeout=120s");
        return this.get("pod", name);
    }

    /** What a pod gets from a URL. */
    fetch(pod: string, url: string) {
        return this.run("exec", pod, "--", "wget", "-qO-", "-T", "2", url);
    }
}

/** The spec of a pod that logs `text` and serves it on port 8080. */
export function webServer(text: string, spec: object = {}) {
    const command = ["sh", "-c", `echo ${text} | tee /tmp/index.html; exec httpd -f -p 8080 -h /tmp`];
    return { terminationGracePeriodSeconds: 1, containers: [{ name: "web", image: TEST_IMAGE, command }], ...spec };
}
