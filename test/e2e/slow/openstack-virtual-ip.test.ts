import assert from "node:assert/strict";
import { createReadStream, rmSync } from "node:fs";
import { waitFor } from "../../../components/engine/wait";
import { ETCD_VERSION, type Host, killHost, runOnHost } from "../../../components/infrastructure/local/hosts";
import { cachePath } from "../../../components/infrastructure/local/system/files";
import { type Kubectl, webServer } from "../../support/kubectl";
import { Cloud, type Tenant } from "../../support/openstack/cloud";
import { DataPlane } from "../../support/openstack/data-plane";
import { cinderVolume } from "../../support/openstack/volume";
import { Project } from "../../support/project";

describe("a private cluster on an existing subnet, without Octavia", function () {
    this.timeout(1_800_000);
    let cloud: Cloud, tenant: Tenant, plane: DataPlane, project: Project, kubectl: Kubectl;
    let virtualIp: string, ownedByTheUser: object;

    const fillAptCache = (host: Host) =>
        runOnHost(host, ["tar", "-x", "-C", "/"], {
            stdin: createReadStream(cachePath("test-openstack/keepalived.tar")),
        });

    before(async () => {
        [cloud, project] = await Promise.all([Cloud.start(), Project.create()]);
        tenant = await cloud.addTenant();
        Object.assign(project.env, tenant.env);
        const made = await tenant.api.call("POST", "neutron", "/networks", { network: { name: "ours" } });
        const subnet = { name: "ours", network_id: made["network"].id, ip_version: 4, cidr: "10.10.0.0/20" };
        await tenant.api.call("POST", "neutron", "/subnets", { subnet });
        ownedByTheUser = await cloud.inventory(tenant);
        plane = await new DataPlane(cloud, tenant, { onBoot: fillAptCache }).start();
    });

    after(async () => {
        await plane?.stop();
        await cloud?.stop();
        rmSync(project.folder, { recursive: true });
    });

    it("boots from volumes, with no floating IP and an address that the control planes share", async () => {
        const openstack = {
            image: "ubuntu",
            allowedCidrs: ["10.10.0.0/20"],
            existing: { subnet: "ours" },
            availabilityZones: ["nova"],
            rootVolume: { sizeGb: 10 },
            bastion: { enabled: false },
            api: { loadBalancer: "none", private: true },
            cloudController: { enabled: false },
            storage: { enabled: false, deleteVolumesOnDestroy: true },
        };
        project.writeStack({
            kubernetesVersion: "1.34.3",
            infrastructure: { openstack },
            network: { cni: "none" },
            controlPlane: { count: 3, size: "small", etcd: { version: ETCD_VERSION } },
        });
        await project.up();
        kubectl = await project.kubectl();
        await waitFor("Ready nodes", 300, async () => assert.equal((await kubectl.readyNodes()).length, 3));

        const { floatingips, balancers, volumes } = await cloud.inventory(tenant);
        assert.deepEqual([floatingips, balancers, volumes.length], [undefined, undefined, 3]);
        virtualIp = new URL((await project.outputs()).endpoint).hostname;
        const ports = await tenant.api.list<{ allowed_address_pairs }>("neutron", "/ports");
        const pairs = ports.flatMap((port) => port.allowed_address_pairs.map((pair) => pair.ip_address));
        assert.deepEqual(pairs, [virtualIp, virtualIp, virtualIp]);
        assert.deepEqual(await project.preview("--refresh"), []);
    });

    it("answers again after the holder of the address dies", async () => {
        const hosts = [...plane.hosts.values()];
        const addresses = await Promise.all(hosts.map((host) => runOnHost(host, ["ip", "-o", "address"])));
        const holders = hosts.filter((_, index) => addresses[index].includes(` ${virtualIp}/`));
        assert.equal(holders.length, 1);
        await killHost(holders[0]);
        await waitFor("a write", 120, () => kubectl.run("create", "configmap", "after", "--request-timeout=10s"));
    });

    it("has its volumes deleted when told to, but not those to be retained, nor the user's network", async () => {
        const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "data" } }];
        const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "user" }, spec: webServer("user", { volumes }) };
        await kubectl.apply(...cinderVolume("data"), ...cinderVolume("precious", "Retain"), pod);
        await kubectl.run("wait", "pv/data", "--for=jsonpath={.status.phase}=Bound", "--timeout=300s");

        const playDriver = async () => {
            await kubectl.run("wait", "pv/data", "--for=jsonpath={.status.phase}=Released", "--timeout=600s");
            assert.deepEqual((await kubectl.get("pods")).items, []);
            await kubectl.run("get", "pvc/precious");
            await kubectl.run("delete", "pv/data", "--wait=false");
        };
        await Promise.all([project.destroy(), playDriver()]);
        assert.match(project.transcript, /These volumes stay in the cloud:\s+id-of-precious default\/precious/);
        assert.doesNotMatch(project.transcript, /id-of-data/);
        await waitFor("the root volumes to go", 120, async () =>
            assert.deepEqual(await cloud.inventory(tenant), ownedByTheUser),
        );
    });
});
