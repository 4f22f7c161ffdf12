import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clusterHostProblems, hostProblems, planProblems } from "../../components/infrastructure/local/checks";
import { localSchema } from "../../components/infrastructure/local/schema";
import { tryParse } from "../../components/schema/parse";
import { formatPath } from "../../components/schema/problems";

const lines = (problems) => problems.map(({ path, message }) => `${formatPath(path)}: ${message}`).join("\n");
const group = (role, count, rest = {}) => ({ path: ["pools", role], role, hostnames: Array(count).fill("n"), ...rest });
const plan = (rest) => ({
    name: "lab",
    kubernetesVersion: "1.33.4",
    podCidr: "10.244.0.0/16",
    serviceCidr: "10.96.0.0/12",
    cni: "native",
    groups: [group("control-plane", 3), group("worker", 5)],
    ...rest,
});

describe("LocalInfrastructure's arguments", () => {
    it("are all optional", () => {
        assert.deepEqual(localSchema.parse({}), { nodeCidr: "10.77.0.0/24", image: "kubernetes", imageArchives: [] });
    });

    for (const [args, expected] of [
        [{ nodeCidr: "10.77.0.0/29" }, /^nodeCidr: must be from a \/8 to a \/28$/],
        [{ nodeCidr: "127.1.0.0/24" }, /^nodeCidr: overlaps 127\.0\.0\.0\/8/],
        [{ nodeCidr: "lab" }, /^nodeCidr: must be an IPv4 range/],
        [{ image: "ubuntu" }, /^image: must be one of kubernetes, bare$/],
        [{ nodeCIDR: "10.77.0.0/24" }, /did you mean "nodeCidr"/],
    ]) {
        it(`refuse ${JSON.stringify(args)}`, () => {
            assert.match(lines(tryParse("test", localSchema, args).problems), expected);
        });
    }
});

describe("a cluster on local hosts", () => {
    const small = localSchema.parse({ nodeCidr: "10.77.0.0/28" });

    it("may fill both ranges to the last place", () => {
        assert.deepEqual(planProblems(small, plan({ podCidr: "10.244.0.0/21" })), []);
    });

    it("hears of all that does not fit at once", () => {
        const groups = [group("control-plane", 3), group("worker", 6, { image: "ubuntu" })];
        assert.equal(
            lines(planProblems(small, plan({ kubernetesVersion: "1.36.0", podCidr: "10.244.0.0/21", groups }))),
            [
                "pools.worker.image: must be one of kubernetes, bare on LocalInfrastructure",
                "kubernetesVersion: must be one that local hosts have: 1.33.4 or 1.34.3",
                "infrastructure.nodeCidr: 10.77.0.0/28 has room for 5 workers, not 6: use a wider range",
                "network.podCidr: 10.244.0.0/21 has a /24 for 8 nodes, not 9: use a wider range",
            ].join("\n"),
        );
    });

    it("leaves the pod range to a network plugin of its own", () => {
        assert.deepEqual(planProblems(small, plan({ cni: "none", podCidr: "10.244.0.0/24" })), []);
    });
});

describe("a machine that cannot run local hosts", () => {
    const real = { env: process.env, platform: process.platform, geteuid: process.geteuid };
    const pretend = (facts) =>
        Object.entries(facts).forEach(([key, value]) => Object.defineProperty(process, key, { value }));
    const report = (args = {}) => lines([...hostProblems(localSchema.parse(args)), ...clusterHostProblems()]);
    let empty;
    beforeEach(async () => (empty = await mkdtemp(join(tmpdir(), "empty-"))));
    afterEach(async () => {
        pretend(real);
        await rm(empty, { recursive: true });
    });

    it("hears only that it is not Linux", () => {
        pretend({ platform: "darwin" });
        assert.equal(report(), ": needs Linux, but this is darwin: use a Linux VM");
    });

    it("hears once of root, and of each missing program with its package", () => {
        pretend({ platform: "linux", geteuid: () => 1000, env: { PATH: empty, XDG_CACHE_HOME: empty } });
        const problems = report({ imageArchives: [join(empty, "app.tar")] });
        assert.equal(problems.match(/needs root/g).length, 1);
        assert.equal(problems.match(/needs unshare/g).length, 1);
        for (const name of ["iproute2", "haproxy", "mmdebstrap"]) assert.match(problems, new RegExp(`package ${name}`));
        assert.match(problems, /imageArchives\[0\]: there is no file .*app\.tar/);
    });
});
