import assert from "node:assert/strict";
import fc from "fast-check";
import { ordinalsOf } from "../../components/cluster/spec/group";
import { validateCluster } from "../../components/cluster/spec/validate";
import { addressIn, overlaps } from "../../components/schema/cidr";
import { formatPath } from "../../components/schema/problems";
import { QUICK } from "../support/property";
import { anyInfrastructure as infrastructure, SSH_KEY } from "../support/samples";

const validate = (args: object, name = "prod") =>
    validateCluster(name, { kubernetesVersion: "1.36.5", infrastructure, ...args });

function problemsOf(args: object, name?: string): Record<string, string> {
    try {
        validate(args, name);
        return {};
    } catch (error) {
        return Object.fromEntries(error.problems.map(({ path, message }) => [formatPath(path), message]));
    }
}

describe("a cluster's arguments", () => {
    it("need only a version and an infrastructure", () => {
        const { spec, plan } = validate({ kubernetesVersion: "v1.33.0" });
        assert.equal(spec.kubernetesVersion, "1.33.0");
        assert.deepEqual(
            plan.groups.map((group) => group.hostnames),
            [["control-plane-1"]],
        );
    });

    it("give the kubelet its quantities as text", () => {
        const { spec } = validate({ nodes: { kubelet: { systemReserved: { cpu: 1, memory: "1Gi" }, maxPods: 50 } } });
        assert.deepEqual(spec.nodes.kubelet, { systemReserved: { cpu: "1", memory: "1Gi" }, maxPods: 50 });
    });

    const workersLabelled = (key: string) => ({ pools: { a: { count: 1, labels: { [key]: "" } } } });
    const calicoFrom = (chart: string) => ({ network: { cni: "calico", helm: { chart } } });
    for (const [what, args, message] of [
        ["a duration without a unit", { nodes: { kubelet: { shutdownGracePeriod: 30 } } }, /needs a unit/],
        ["workers labelled as control planes", workersLabelled("node-role.kubernetes.io/control-plane"), /workers for/],
        ["a label of the cluster's own", workersLabelled("pulumi-kubeadm/pool"), /set by the cluster/],
        ["a schedule for cron", { controlPlane: { backup: { schedule: "0 */6 * * *" } } }, /cron's form/],
        ["an output as a count", { controlPlane: { count: Promise.resolve(3) } }, /not a Pulumi output/],
        ["a name in place of the pools", { pools: "general" }, /^must be a map$/],
        ["a chart that is not there", { metricsServer: { helm: { chart: "./nope" } } }, /neither an archive nor/],
        ["Calico from a mirror without its CRDs", calicoFrom("https://example.org/a.tgz"), /address or path of crd/],
    ] as const) {
        it(`may not hold ${what}`, () => assert.match(Object.values(problemsOf(args)).join(), message));
    }

    it("are all judged at once", () => {
        const args = {
            kubernetesVersion: "1.32.1",
            network: { podCidr: "10.0.0.0/8" },
            controlPlane: { count: 4 },
            pools: { Web: { count: 1 }, db: { cuont: 1, labels: { tier: "no spaces" }, taints: ["a:Never"] } },
        };
        assert.deepEqual(Object.keys(problemsOf(args, "My.Cluster")).sort(), [
            ...[
                "controlPlane.count",
                "kubernetesVersion",
                "name",
                "network.podCidr",
                "network.serviceCidr",
                "pools.Web",
            ],
            ...["pools.db.count", "pools.db.cuont", "pools.db.labels.tier", "pools.db.taints[0]"],
        ]);
    });

    const pool = (settings: object) => ({ pools: { web: { count: 1, ...settings } } });
    const cases: [object, string, RegExp][] = [
        [{ kubernetesVersion: "1.36" }, "kubernetesVersion", /full version/],
        [{ infrastructure: undefined }, "infrastructure", /is required/],
        [{ network: { podCidr: "10.244.0.1/16" } }, "network.podCidr", /10\.244\.0\.0\/16/],
        [
            { network: { serviceCidr: "10.10.8.0/24" } },
            "network.serviceCidr",
            /overlaps infrastructure.*nodeCidr \(10\.10\.0\.0\/20\)/,
        ],
        [
            { network: { podCidr: "10.244.0.0/23" }, ...pool({ count: 2 }) },
            "network.podCidr",
            /for 2 nodes, but the cluster has 3/,
        ],
        [{ pools: { "control-plane": { count: 1 } } }, "pools.control-plane", /name of the control plane/],
        [pool({ count: 1e9 }), "pools.web.count", /at most 1000/],
        [pool({ retired: ["wbe-1"] }), "pools.web.retired[0]", /such as web-2/],
        [pool({ taints: ["a=1:NoSchedule", "a=2:NoSchedule"] }), "pools.web.taints", /same key and effect/],
        [pool({ kubelet: { "max-pods": 10 } }), "pools.web.kubelet.max-pods", /such as maxPods/],
        [pool({ packages: ["--force-yes"] }), "pools.web.packages[0]", /package name/],
        [pool({ files: { "/etc/../x": { content: "" } } }), 'pools.web.files["/etc/../x"]', /absolute path/],
        [
            pool({ files: { "/x": { content: "x".repeat(2 ** 20 + 1) } } }),
            'pools.web.files["/x"].content',
            /over 1 MiB/,
        ],
        [
            { controlPlane: { apiServer: { args: { "--v": "2" } } } },
            "controlPlane.apiServer.args.--v",
            /without its dashes/,
        ],
        [
            { controlPlane: { etcd: { args: { "data-dir": "/x" } } } },
            "controlPlane.etcd.args.data-dir",
            /set by the cluster/,
        ],
        [
            { nodes: { adminUser: { sshKeys: [`${SSH_KEY}\n${SSH_KEY}`] } } },
            "nodes.adminUser.sshKeys[0]",
            /one public key/,
        ],
        [{ nodes: { caCertificates: "./ca.pem" } }, "nodes.caCertificates", /PEM text/],
    ];
    for (const [args, path, message] of cases) {
        it(`say that ${path} ${message}`, () =>
            assert.match(problemsOf(args)[path] ?? JSON.stringify(problemsOf(args)), message));
    }

    it("never have their values repeated where those could be secret", () => {
        const problems = problemsOf({
            nodes: { proxy: { url: "user:hunter22@proxy" }, adminUser: { sshKeys: ["hunter22"] } },
        });
        assert.equal(Object.keys(problems).length, 2);
        assert.doesNotMatch(JSON.stringify(problems), /hunter22/);
    });

    it("take a key as a Windows editor saves it", () => {
        const { spec } = validate({ nodes: { adminUser: { sshKeys: [`\ufeff${SSH_KEY}\r\n`] } } });
        assert.deepEqual(spec.nodes.adminUser.sshKeys, [SSH_KEY]);
    });
});

describe("the names of a pool's nodes", () => {
    it("lose only the retired one when the count falls with it", () => {
        fc.assert(
            fc.property(
                fc.integer({ min: 1, max: 30 }),
                fc.uniqueArray(fc.integer({ min: 1, max: 40 })),
                fc.nat(),
                (count, gone, pick) => {
                    const retired = gone.map((ordinal) => `web-${ordinal}`);
                    const before = ordinalsOf("web", { count, retired, generation: 1 });
                    const leaving = before[pick % count];
                    const after = ordinalsOf("web", {
                        count: count - 1,
                        generation: 1,
                        retired: [...retired, `web-${leaving}`],
                    });
                    assert.deepEqual(
                        after,
                        before.filter((ordinal) => ordinal !== leaving),
                    );
                },
            ),
            QUICK,
        );
    });
});

describe("address ranges", () => {
    it("overlap exactly when their intervals do", () => {
        const range = fc.tuple(fc.integer({ min: 16, max: 24 }), fc.nat(2 ** 16 - 1)).map(([length, offset]) => {
            const size = 2 ** (32 - length);
            const start = offset - (offset % size);
            return { start, end: start + size, text: `${addressIn("10.0.0.0/8", start)}/${length}` };
        });
        fc.assert(
            fc.property(range, range, (a, b) => overlaps(a.text, b.text) === (a.start < b.end && b.start < a.end)),
            QUICK,
        );
    });
});
