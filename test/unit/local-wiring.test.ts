import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { LocalInfrastructure } from "../../components/infrastructure/local";

const valueOf = (input) => new Promise((resolve) => pulumi.output(input).apply(resolve));
const plan = { name: "lab", kubernetesVersion: "1.33.4", podCidr: "10.244.0.0/16", cni: "native", groups: [] };

describe("LocalInfrastructure's resources", () => {
    let made;
    beforeEach(async () => {
        made = [];
        const outputs = { network: "net", address: "10.77.0.3", podRange: "10.244.7.0/24" };
        await pulumi.runtime.setMocks({
            newResource({ type, name, inputs, custom }) {
                if (custom) made.push({ kind: type.split(":").at(-1), name, inputs });
                return { id: `${name}-id`, state: { ...inputs, ...outputs } };
            },
            call: ({ inputs }) => inputs,
        });
    });

    it("are none until a machine is asked for", async () => {
        await valueOf(new LocalInfrastructure("idle").urn);
        assert.deepEqual(made, []);
    });

    it("are one per node, on a network that all share", async () => {
        const parent = new pulumi.ComponentResource("test:index:Cluster", "lab");
        const site = new LocalInfrastructure("lab").createSite(plan, pulumi.output("id"), { parent });
        const node = (role) =>
            site.createMachine(role, { hostname: role, role, userData: pulumi.secret("") }, { parent });
        const [controlPlane, worker] = [node("control-plane"), node("worker")];
        await valueOf([controlPlane.id, worker.id, controlPlane.reachableAfter[0].urn]);

        const kinds = ["LocalBalancer", "LocalHost", "LocalHost", "LocalNetwork", "LocalWorkspace"];
        assert.deepEqual(made.map(({ kind }) => kind).sort(), kinds);
        const balanced = made.filter(({ inputs }) => inputs.balanced).map(({ name }) => name);
        assert.deepEqual(balanced, ["control-plane"]);
        assert.deepEqual(site.endpoint, {
            host: "10.77.0.1",
            internalHost: "10.77.0.1",
            port: 6443,
            failoverSeconds: 3,
        });
        assert.equal(JSON.parse(await valueOf(worker.cniConfig)).plugins[0].ipam.subnet, "10.244.7.0/24");
    });
});
