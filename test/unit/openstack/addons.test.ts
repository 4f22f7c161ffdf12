import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Provider } from "@pulumi/kubernetes/provider";
import * as pulumi from "@pulumi/pulumi";
import { OpenStackCloudController } from "../../../components/infrastructure/openstack";

const credentials = { authUrl: "https://keystone.example.org", userId: "me", password: "p#1", projectId: "p" };
const args = { kubernetesVersion: "1.35.2", clusterName: "prod-1", credentials };

describe("OpenStackCloudController alone", () => {
    let made;
    beforeEach(async () => {
        made = {};
        await pulumi.runtime.setMocks({
            newResource({ type, name, inputs }) {
                made[type.split(":").at(-1)] = inputs;
                return { id: name, state: { ...inputs, metadata: { name: `${name}-1234` } } };
            },
            call: ({ inputs }) => inputs,
        });
    });

    it("runs the image for the Kubernetes minor before the pod network, with its options in a secret", async () => {
        const loadBalancer = { provider: "ovn", monitorDelaySeconds: 7 };
        new OpenStackCloudController("ccm", { ...args, loadBalancer }, { provider: new Provider("k8s") });
        while (!made.DaemonSet) await sleep(10);

        const { containers, hostNetwork, dnsPolicy, volumes, tolerations } = made.DaemonSet.spec.template.spec;
        assert.match(containers[0].image, /controller-manager:v1\.35\.\d+$/);
        assert.ok(containers[0].args.includes("--cluster-name=prod-1"));
        assert.deepEqual([hostNetwork, dnsPolicy, volumes[0].secret.secretName], [true, "Default", "ccm-1234"]);
        assert.ok(tolerations.some(({ key, effect }) => key === undefined && effect === "NoSchedule"));
        const lines = made.Secret.stringData.value["cloud.conf"].split("\n");
        for (const line of [
            'password="p#1"',
            'lb-method="SOURCE_IP_PORT"',
            'manage-security-groups="true"',
            'monitor-delay="7s"',
        ]) {
            assert.ok(lines.includes(line), line);
        }
    });

    it("never falls back on the operator's kubectl context", () => {
        assert.throws(() => new OpenStackCloudController("ccm", args), /need a Kubernetes provider/);
    });
});
