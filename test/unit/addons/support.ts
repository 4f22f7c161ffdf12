import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import type { AddonOptions } from "../../../components";

export const valueOf = (input) => new Promise((resolve) => pulumi.output(input).apply(resolve));

/** The inputs of each Helm release that `make` asks for, by the release's name. */
export async function releasesOf(make: (opts: AddonOptions) => unknown) {
    const releases = {};
    await pulumi.runtime.setMocks({
        newResource({ type, name, inputs }) {
            if (type.endsWith(":Release")) releases[inputs.name] = inputs;
            return { id: name, state: inputs };
        },
        call: () => ({}),
    });
    const parent = new pulumi.ComponentResource("test:index:Cluster", "lab");
    const provider = new k8s.Provider("lab", { kubeconfig: "users: []" });
    make({ parent, providers: [provider], deletedWith: provider, dependsOn: [] });
    await pulumi.runtime.waitForRPCs();
    return releases;
}
