import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { stringify } from "yaml";
import { waitFor } from "../../../components/engine/wait";
import { ETCD_VERSION } from "../../../components/infrastructure/local/hosts";
import type { Kubectl } from "../../support/kubectl";
import { AUTH_URL, Cloud, PASSWORD, type Tenant } from "../../support/openstack/cloud";
import { DataPlane } from "../../support/openstack/data-plane";
import { cinderChart, controllerImage, REAL_CONTROLLER } from "../../support/openstack/stand-ins";
import { cinderVolume } from "../../support/openstack/volume";
import { Project } from "../../support/project";

const CONTROLLER = "openstack-cloud-controller-manager";
const SSH_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g";

describe(`a cluster on OpenStack, with ${REAL_CONTROLLER ? "the real" : "an idle"} cloud controller`, function () {
    this.timeout(1_800_000);
    let cloud: Cloud, tenant: Tenant, plane: DataPlane, project: Project, kubectl: Kubectl;
    let stack, openstack, image, flavor;

    const servers = async () => {
        const found = await tenant.api.list<{ id; name; image; flavor; status }>("nova", "/servers/detail");
        // Nova lists a deleted server for a moment longer.
        const live = found.filter(({ status }) => status !== "DELETED");
        return Object.fromEntries(live.map(({ name, id, image, flavor }) => [name, [id, image.id, flavor.id]]));
    };
    const up = () => (project.writeStack(stack), project.up());
    const controllerPod = async () =>
        (await kubectl.get("-nkube-system", "pods", `-lapp.kubernetes.io/name=${CONTROLLER}`)).items[0];
    const logIn = (env: object) => {
        for (const key of Object.keys(project.env)) if (key.startsWith("OS_")) delete project.env[key];
        Object.assign(project.env, env);
    };
    const awaitReady = (count: number) =>
        waitFor(`${count} Ready nodes`, 300, async () => assert.equal((await kubectl.readyNodes()).length, count));

    before(async () => {
        [cloud, project] = await Promise.all([Cloud.start(), Project.create()]);
        [tenant, image, flavor] = [await cloud.addTenant(), await cloud.addImage(), await cloud.addFlavor()];
        logIn(tenant.env);
        openstack = {
            externalNetwork: "public",
            image: image.name,
            allowedCidrs: ["203.0.113.0/24"],
            cloudController: { metadata: { searchOrder: ["configDrive"] } },
            storage: { helm: { chart: cinderChart(project) } },
        };
        stack = {
            kubernetesVersion: "1.34.3",
            infrastructure: { openstack },
            network: { cni: "none" },
            controlPlane: { size: flavor.name, etcd: { version: ETCD_VERSION } },
            pools: { general: { count: 1, size: flavor.name } },
        };
        const imageArchives = [await controllerImage(project, stack.kubernetesVersion)];
        plane = await new DataPlane(cloud, tenant, { imageArchives }).start();
    });

    after(async () => {
        await plane?.stop();
        await cloud?.stop();
        rmSync(project.folder, { recursive: true });
    });

    it("reports all that the cloud lacks at once, and makes nothing", async () => {
        project.writeStack({
            ...stack,
            infrastructure: { openstack: { ...openstack, externalNetwork: "pubic", availabilityZones: ["moon"] } },
            pools: { many: { count: 10, size: "small" }, odd: { count: 1, size: "huge", image: "templeos" } },
        });
        const output = await project.failedUp();
        assert.match(output, /externalNetwork: there is no external network "pubic"; the cloud has public/);
        assert.match(output, /pools.odd.size: there is no flavor "huge"; the cloud has .*small/);
        assert.match(output, /pools.odd.image: there is no image "templeos"; the cloud has .*ubuntu/);
        assert.match(output, /availabilityZones\[0\]: there is no zone "moon"; the cloud has nova/);
        assert.match(output, /quota.cores: 24 more are needed, but the project has 20 left of 20/);
        assert.deepEqual(await cloud.inventory(tenant), {});
    });

    it("comes up for a plain member with an openrc, and its nodes know their servers", async () => {
        await up();
        kubectl = await project.kubectl();
        await awaitReady(2);
        const known = await servers();
        for (const { metadata, spec } of (await kubectl.get("nodes")).items) {
            assert.equal(spec.providerID, `openstack:///${known[`test-${metadata.name}`][0]}`);
        }
        const { floatingips, serverGroups } = await cloud.inventory(tenant);
        assert.equal(floatingips.length, 2, "only the bastion and the API are public");
        assert.deepEqual(serverGroups, ["test-control-plane.1", "test-general.1"]);
        const rules = await tenant.api.list<{ direction; remote_group_id; remote_ip_prefix }>(
            "neutron",
            "/security-group-rules",
        );
        const ranges = rules.filter((rule) => rule.direction === "ingress" && !rule.remote_group_id);
        assert.deepEqual(
            new Set(ranges.map((rule) => rule.remote_ip_prefix)),
            new Set(["203.0.113.0/24", "10.10.0.0/20"]),
        );
    });

    it("gives the controller a credential of its own, the cloud's CA, and few rights", async () => {
        const pod = await controllerPod();
        assert.equal(pod.status.phase, "Running");
        const { data } = await kubectl.get("-nkube-system", "secret", pod.spec.volumes[0].secret.secretName);
        const config = atob(data["cloud.conf"]);
        assert.equal(atob(data["ca.crt"]), readFileSync(cloud.caFile, "utf8"));
        assert.doesNotMatch(config, /password|tenant/);
        const secret = config.match(/application-credential-secret="(.*)"/)[1];
        for (const text of [project.storedState(), project.transcript]) {
            assert.ok(!text.includes(secret) && !text.includes(PASSWORD.slice(0, 7)));
        }
        const may = async (...what: string[]) =>
            (await kubectl.attempt("auth", "can-i", `--as=system:serviceaccount:kube-system:${CONTROLLER}`, ...what))
                .ok;
        assert.deepEqual([await may("patch", "nodes"), await may("get", "secrets", "-nkube-system")], [true, false]);

        const storageClass = await kubectl.get("storageclass", "cinder");
        assert.equal(storageClass.metadata.annotations["storageclass.kubernetes.io/is-default-class"], "true");
        if (process.env.OPENSTACK_CINDER_CHART) {
            const driver = await kubectl.get("-nkube-system", "deployment", "openstack-cinder-csi-controllerplugin");
            assert.deepEqual(
                driver.spec.template.spec.volumes.map(({ name }) => name),
                ["socket-dir", "cloud-config"],
            );
        }
    });

    it("keeps a worker within 8 resources and 30 KB of state, besides the bridge's own notes", async () => {
        const own = (await project.resources()).filter(({ urn }) => urn.includes("::test-general-1"));
        assert.ok(own.length <= 8 && own.some(({ type }) => type.endsWith(":Instance")));
        const bytes = JSON.stringify(own, (key, value) =>
            key === "__pulumi_raw_state_delta" ? undefined : value,
        ).length;
        assert.ok(bytes <= 30_000, `${bytes} bytes`);
    });

    it("previews empty after a teammate's refresh by clouds.yaml, though its image and flavor are retired", async () => {
        await cloud.admin.call("DELETE", "glance", `/images/${image.id}`);
        await cloud.admin.call("DELETE", "nova", `/flavors/${flavor.id}`);
        const { api } = await cloud.addTenant(tenant.projectId);
        const path = `/users/${api.token.user.id}/application_credentials`;
        const made = await api.call("POST", "keystone", path, { application_credential: { name: "ci" } });
        const { id, secret } = made["application_credential"];
        const write = (file: string, entry: object) => project.write(file, stringify({ clouds: { lab: entry } }));
        const auth = { auth_url: AUTH_URL.replace("/v3", ""), application_credential_id: id };
        write("clouds.yaml", {
            auth,
            auth_type: "v3applicationcredential",
            region_name: "RegionOne",
            cacert: cloud.caFile,
        });
        write("secure.yaml", { auth: { application_credential_secret: secret } });
        logIn({ OS_CLOUD: "lab" });

        await project.refresh();
        assert.deepEqual(await project.preview(), []);

        // Nor do their own ways with TLS reach the cluster.
        write("clouds.yaml", { auth, auth_type: "v3applicationcredential", region_name: "RegionOne", verify: false });
        assert.deepEqual(await project.preview(), []);
    });

    it("scales out with a new image, flavor and user-data, which only the new server gets", async () => {
        const before = await servers();
        openstack.image = "ubuntu";
        openstack.allowedCidrs = ["198.51.100.0/24", "203.0.113.0/24", "203.0.113.0/24"];
        stack.controlPlane.size = "large";
        stack.pools.general = { count: 2, size: "small" };
        stack.nodes = { adminUser: { sshKeys: [SSH_KEY] } };

        const changes = await up();
        assert.deepEqual(
            changes.filter((change) => / (Instance|Port|SecGroupRule|Listener|Secret) /.test(change)).sort(),
            [
                "create Instance test-general-2",
                "create Port test-general-2",
                "create SecGroupRule test-control-planes-tcp-6443-from-198.51.100.0/24",
                "create SecGroupRule test-machines-tcp-22-from-198.51.100.0/24",
                "update Listener test-api",
            ],
        );
        const { "test-general-2": added, ...others } = await servers();
        assert.deepEqual(others, before);
        assert.equal(added[2], "small");
        await awaitReady(3);
    });

    it("scales in, and restarts the controller when its credential has been revoked", async () => {
        logIn(tenant.env);
        const path = `/users/${tenant.api.token.user.id}/application_credentials`;
        const [credential] = await tenant.api.list("keystone", path);
        await tenant.api.call("DELETE", "keystone", `${path}/${credential.id}`);
        const pod = await controllerPod();
        stack.pools.general.count = 1;
        project.writeStack(stack);

        assert.ok((await project.up("--refresh")).includes("create OpenstackCredential test"));
        assert.deepEqual(Object.keys(await servers()).sort(), [
            "test-bastion",
            "test-control-plane-1",
            "test-general-1",
        ]);
        assert.deepEqual(await kubectl.readyNodes(), ["control-plane-1", "general-1"]);
        assert.notEqual((await controllerPod()).metadata.uid, pod.metadata.uid);
    });

    it("refuses a change that would replace every server", async () => {
        project.writeStack({ ...stack, infrastructure: { openstack: { ...openstack, nodeCidr: "10.20.0.0/20" } } });
        assert.match(await project.failure("preview"), /nodeCidr cannot change from 10.10.0.0\/20 to 10.20.0.0\/20/);
    });

    it("is destroyed with its Services' load balancers, and lists the volumes that stay", async () => {
        await kubectl.apply(...cinderVolume("data"));
        await kubectl.run("create", "service", "loadbalancer", "web", "--tcp=80:8080");
        const cleanUp = REAL_CONTROLLER ? await seeRealController() : await playController();

        await Promise.all([project.destroy(), cleanUp()]);
        assert.match(project.transcript, /These volumes stay in the cloud:\s+id-of-data default\/data/);
        assert.deepEqual(await cloud.inventory(tenant), {});
    });

    async function seeRealController() {
        await kubectl.run("wait", "service/web", "--for=jsonpath={.status.loadBalancer.ingress}", "--timeout=600s");
        assert.match((await cloud.inventory(tenant)).balancers[0], /^kube_service_test-[\da-f]{8}_default_web$/);
        for (const { metadata, spec } of (await kubectl.get("nodes")).items) {
            assert.equal(metadata.labels["topology.kubernetes.io/zone"], "nova");
            assert.ok(!spec.taints?.some(({ key }) => key.endsWith("/uninitialized")));
        }
        assert.doesNotMatch(await kubectl.run("-nkube-system", "logs", `daemonset/${CONTROLLER}`), /forbidden/);
        return async () => {};
    }

    /** Does for the Service what the controller would, which needs the API to outlive the load balancer. */
    async function playController() {
        const setFinalizers = (finalizers: string[]) =>
            kubectl.run(
                "patch",
                "service/web",
                "--type=merge",
                "--patch",
                JSON.stringify({ metadata: { finalizers } }),
            );
        await setFinalizers(["service.kubernetes.io/load-balancer-cleanup"]);
        const [subnet] = await tenant.api.list("neutron", "/subnets", { name: "test" });
        const loadbalancer = { name: "web", vip_subnet_id: subnet.id };
        const made = await tenant.api.call("POST", "octavia", "/lbaas/loadbalancers", { loadbalancer });
        return async () => {
            await kubectl.run("wait", "service/web", "--for=jsonpath={.metadata.deletionTimestamp}", "--timeout=600s");
            const path = `/lbaas/loadbalancers/${made["loadbalancer"].id}`;
            await waitFor("Octavia", 300, () => tenant.api.call("DELETE", "octavia", path));
            await setFinalizers([]);
        };
    }
});
