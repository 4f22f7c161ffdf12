import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import fc from "fast-check";
import { Cluster, Machine, NodePool } from "../../components";
import { validateCluster } from "../../components/cluster/spec/validate";
import { UNKNOWN } from "../../components/engine/provider";
import { SshInfrastructure } from "../../components/infrastructure/ssh";
import { type Candidate, objections } from "../../components/infrastructure/ssh/fitness";
import { provider as hostProvider } from "../../components/infrastructure/ssh/providers/host";
import { provider as inventoryProvider } from "../../components/infrastructure/ssh/providers/inventory";
import { sshSchema } from "../../components/infrastructure/ssh/schema";
import { parseFacts } from "../../components/infrastructure/ssh/survey";
import { formatPath } from "../../components/schema/problems";
import { hostileText, QUICK } from "../support/property";

const keyOf = (n: number) => `ssh-ed25519 AAAA${String(n).padStart(64, "A")}`;
const entry = (n: number) => ({ address: `192.0.2.${n}`, hostKey: keyOf(n) });
const hosts = {
    "control-plane-1": entry(1),
    "control-plane-2": entry(2),
    "control-plane-3": entry(3),
    "web-1": entry(4),
};
const common = { kubernetesVersion: "1.36.5", network: { cni: "none" as const } };

describe("SshInfrastructure's arguments", () => {
    let count = 0;
    const infrastructureOf = (args: object) => new SshInfrastructure(`ssh-${count++}`, { hosts, ...args });
    const problemsOf = (ssh: object, cluster: object = {}) => {
        try {
            validateCluster("prod", { ...common, infrastructure: infrastructureOf(ssh), ...cluster });
            return "";
        } catch (error) {
            return error.problems.map(({ path, message }) => `${formatPath(path)}: ${message}`).join("\n");
        }
    };
    before(() =>
        pulumi.runtime.setMocks(
            { newResource: ({ name }) => ({ id: name, state: {} }), call: () => ({}) },
            "p",
            "s",
            true,
        ),
    );

    it("need only hosts, of which some may be spare", () => assert.equal(problemsOf({}), ""));

    it("take a host key as a .pub file, ssh-keyscan or Windows gives it", () => {
        for (const hostKey of [`${keyOf(1)} root@a b\n`, `[a.example.org]:2222 ${keyOf(1)}`, ` ${keyOf(1)}\r\n`]) {
            assert.equal(sshSchema.parse({ hosts: { a: { ...entry(1), hostKey } } }).hosts.a.hostKey, keyOf(1));
        }
    });

    const three = { controlPlane: { count: 3 } };
    const withWeb = (web: object) => ({ hosts: { ...hosts, "web-1": web } });
    const refused: [string, object, object, RegExp][] = [
        ["a host without a key", withWeb({ address: "192.0.2.4" }), {}, /hosts\.web-1\.hostKey: is required/],
        ["a bastion without a key", { bastion: { host: "b" } }, {}, /bastion\.hostKey: is required/],
        ["a fingerprint as a key", withWeb({ ...entry(4), hostKey: "SHA256:abc" }), {}, /must be one public key/],
        ["a path as a private key", { privateKey: "~/.ssh/id_rsa" }, {}, /privateKey: .* not the name of a file/],
        ["one address twice", withWeb({ ...entry(1), hostKey: keyOf(4) }), {}, /web-1\.address: is control-plane-1's/],
        [
            "one key twice",
            withWeb({ ...entry(4), hostKey: `${keyOf(1)} x` }),
            {},
            /web-1\.hostKey: is control-plane-1's/,
        ],
        ["a node without a host", {}, { pools: { web: { count: 2 } } }, /hosts\.web-2: is required by pools\.web/],
        ["a size", {}, { pools: { web: { count: 1, size: "large" } } }, /pools\.web\.size: cannot be chosen/],
        ["autoscaling", {}, { pools: { web: { autoscale: { min: 0, max: 1 } } } }, /pools\.web\.autoscale/],
        ["a host among the pods", {}, { network: { podCidr: "192.0.0.0/16" } }, /podCidr: .* control-plane-1/],
        ["three control planes without an endpoint", {}, three, /endpoint: is required with 3/],
        ["one of three as the endpoint", { endpoint: { host: "192.0.2.2" } }, three, /is control-plane-2 alone/],
    ];
    for (const [what, ssh, cluster, problem] of refused) {
        it(`refuse ${what}`, () => assert.match(problemsOf(ssh, cluster), problem));
    }

    it("refuse a second cluster, and an outside pool or a Machine without a host", () => {
        const infrastructure = infrastructureOf({});
        const cluster = new Cluster("first", { ...common, infrastructure });
        assert.throws(() => new Cluster("second", { ...common, infrastructure }), /already holds the cluster "first"/);
        assert.throws(() => new NodePool("gpu", { cluster, count: 1 }), /hosts\.gpu-1: is required/);
        assert.throws(() => new Machine("nfs", { infrastructure }), /hosts\.nfs: is required/);
    });
});

describe("the check of a host", () => {
    const fit = "architecture x86_64\ncores 2\nmemory 4000000\naddress 127.0.0.1\naddress 192.0.2.1\nport 22\n";
    const objectionsTo = (facts: string, role = "control-plane") =>
        objections({ name: "n-1", role, address: "192.0.2.1" } as Candidate, "ours", parseFacts(facts)).join("\n");

    it("passes a fit host, a small worker, and the node itself", () => {
        assert.equal(objectionsTo(fit), "");
        assert.equal(objectionsTo(`${fit.replace("cores 2", "cores 1")}port 6443`, "worker"), "");
        assert.equal(objectionsTo(`${fit}owner node n-1 of cluster ours\ntrace /var/lib/etcd/member\nport 6443`), "");
    });

    for (const [facts, objection] of [
        [`${fit}owner node n-1 of cluster theirs`, /already node n-1 of cluster theirs/],
        [`${fit}owner node n-2 of cluster ours`, /already node n-2 of this cluster/],
        [`${fit}leftover /var/log/containers/app.log`, /a later reset would delete/],
        [`${fit}trace /var/lib/rancher/k3s/agent`, /another Kubernetes cluster/],
        [`${fit}runtime docker\nmissing tar\nport 6443`, /runs docker.*\nit lacks tar\nits port 6443 is in use/],
        [fit.replace("192.0.2.1", "192.0.2.10"), /192\.0\.2\.1 is none of its addresses/],
        [fit.replace("x86_64", "armv7l"), /amd64 or arm64/],
        [fit.replace("4000000", "1024000").replace("cores 2", "cores 1"), /1 core.*\nit has 1000 MiB/],
    ] as const) {
        it(`says ${objection}`, () => assert.match(objectionsTo(facts), objection));
    }

    it("reads any line as the fact that it starts with", () => {
        const line = hostileText.filter((text) => !text.includes("\n"));
        const property = fc.property(fc.array(line), line, (traces, banner) => {
            const facts = parseFacts([`# ${banner}`, ...traces.map((trace) => `trace ${trace}`)].join("\n"));
            assert.deepEqual([facts.trace, facts.owner], [traces, []]);
        });
        fc.assert(property, QUICK);
    });
});

describe("a change to the hosts", () => {
    const refusals = async (provider, olds: object, news: object) =>
        (await provider.check(olds, news)).failures.map(({ reason }) => reason);
    const inventory = (keys: Record<string, string>) => ({
        hosts: Object.fromEntries(
            Object.entries(keys).map(([name, hostKey]) => [name, { name, address: name, ssh: { hostKey } }]),
        ),
    });
    const before = inventory({ "a-1": "one", "a-2": "two" });

    it("may add, remove and re-key hosts", async () => {
        assert.deepEqual(await refusals(inventoryProvider, before, inventory({ "a-2": "new", "a-3": UNKNOWN })), []);
    });

    it("may not swap two", async () => {
        const reasons = await refusals(inventoryProvider, before, inventory({ "a-1": "two", "a-2": "one" }));
        assert.match(reasons.join("\n"), /a-2 cannot become a-1[^]*a-1 cannot become a-2/);
    });

    it("may not give a new node the address of one that is still there", async () => {
        const after = inventory({ "a-1": "one", "a-3": "reinstalled" });
        after.hosts["a-3"].address = "a-2";
        assert.match((await refusals(inventoryProvider, before, after))[0], /a-2 cannot become a-3/);
    });

    it("may give a reinstalled control plane its predecessor's address", async () => {
        const host = (name: string, hostKey: string) => ({
            hosts: { [name]: { name, role: "control-plane", address: "192.0.2.1", ssh: { hostKey } } },
        });
        assert.deepEqual(await refusals(inventoryProvider, host("c-1", "one"), host("c-2", "reinstalled")), []);
        assert.match((await refusals(inventoryProvider, host("c-1", "one"), host("c-2", "one")))[0], /cannot become/);
    });

    it("may not give a node another address", async () => {
        const at = (address: string) => ({ name: "a-1", address });
        assert.match((await refusals(hostProvider, at("192.0.2.1"), at("192.0.2.2")))[0], /list a-1 under retired/);
        assert.deepEqual(await refusals(hostProvider, at("192.0.2.1"), at(UNKNOWN)), []);
    });
});
