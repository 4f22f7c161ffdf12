import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { mock } from "node:test";
import { gunzipSync } from "node:zlib";
import * as pulumi from "@pulumi/pulumi";
import fc from "fast-check";
import { parse } from "yaml";
import { Cluster } from "../../../components";
import { provider as ceiling } from "../../../components/cluster/elastic/ceiling";
import { provider as members } from "../../../components/cluster/elastic/members";
import { elasticNode } from "../../../components/cluster/elastic/settings";
import { elasticUserData } from "../../../components/cluster/elastic/user-data";
import { RESERVED_BYTES, vetUserData } from "../../../components/cluster/elastic/vet";
import { Images } from "../../../components/infrastructure/aws/images";
import { nodeProgram } from "../../../components/infrastructure/aws/node-program";
import { provider as pinnedImage } from "../../../components/infrastructure/aws/providers/image";
import { KubernetesApi } from "../../../components/kubernetes/api";
import { clusterSchema } from "../../../components/cluster/spec/cluster";
import { parse as parseArgs } from "../../../components/schema/parse";
import { hostileText, QUICK } from "../../support/property";
import { awsCluster, problemsOf, resourcesOf } from "./support";

const autoscale = { min: 0, max: 5 };
const valueOf = (input) => new Promise<never>((resolve) => pulumi.output(input).apply(resolve));

describe("An elastic pool", function () {
    this.timeout(60_000);
    let foundation, node;
    before(async () => {
        await resourcesOf(() => ({ foundation } = awsCluster({ pools: { batch: { autoscale } } })));
        const group = { name: "batch", role: "worker", spec: foundation.spec.pools.batch, foundation };
        node = await valueOf(elasticNode(group, { server: "", caCertificate: "", identify: "" }));
    });

    async function refusals(nodes: object, pool: object = {}) {
        const args = {
            kubernetesVersion: "1.36.5",
            nodes,
            pools: { batch: { autoscale, ...pool }, web: { count: 1 } },
        };
        const spec = parseArgs("test", clusterSchema, args);
        return vetUserData({ ...foundation, spec }, undefined).then(
            () => "",
            (error) => error.message,
        );
    }

    it("leaves the user at least 6 KB of EC2's 16, and reserves enough for what is not yet known", () => {
        const name = "c".repeat(32);
        const full = elasticUserData({
            ...node,
            server: `https://k8s-${name}-0123456789abcdef.elb.ap-southeast-2.amazonaws.com:6443`,
            caCertificate: randomBytes(400).toString("base64"),
            identify: nodeProgram("identify", {
                region: "ap-southeast-2",
                endpoints: {},
                parameter: `/pulumi-kubeadm/${name}`,
            }),
        });
        const reserved = elasticUserData(node).length + RESERVED_BYTES.elastic;
        assert.ok(full.length <= reserved && reserved <= 16384 - 6000, `${full.length} of ${reserved}`);
    });

    it("carries any file and command unchanged", () => {
        fc.assert(
            fc.property(hostileText, (content) => {
                const system = {
                    ...node.system,
                    files: { "/a": { content, mode: "0644", owner: "root" } },
                    commands: [content],
                };
                const { write_files } = parse(gunzipSync(elasticUserData({ ...node, system })).toString(), {
                    version: "1.1",
                });
                const carried = write_files.filter(({ path }) => /user-(files|commands)\/0$/.test(path));
                assert.deepEqual(
                    carried.map((file) => file.content),
                    [content, content],
                );
            }),
            { ...QUICK, numRuns: 25 },
        );
    });

    it("refuses every secret, by its path and without showing it", async () => {
        const hidden = pulumi.secret("http://hunter2.example");
        const message = await refusals(
            { proxy: { url: hidden } },
            { files: { "/a": { content: hidden } }, commands: ["true", hidden] },
        );
        for (const path of ["nodes.proxy.url", `pools.batch.files["/a"].content`, "pools.batch.commands[1]"]) {
            assert.ok(message.includes(`${path}: must not be a secret`), message);
        }
        assert.doesNotMatch(message, /hunter2/);
        assert.match(
            await refusals({ proxy: { url: "http://me:pw@proxy:3128" } }),
            /nodes.proxy.url: must not hold a user name/,
        );
        assert.equal(
            await refusals({ proxy: { url: "http://proxy:3128" } }, { commands: [pulumi.output("true")] }),
            "",
        );
    });

    it("refuses too much user-data, also for the machines of other pools", async () => {
        const content = pulumi.output(randomBytes(9000).toString("base64"));
        assert.match(
            await refusals({}, { files: { "/a": { content } } }),
            /pools.batch: needs about \d{5} bytes.*limit is 16384/,
        );
        const sshKeys = Array(30).fill(`ssh-rsa AAAA${"x".repeat(700)}`);
        assert.match(await refusals({ adminUser: { sshKeys } }), /nodes.adminUser: needs about 2\d{4} bytes/);
    });

    it("needs either count or autoscale, and labels that a node may give itself", () => {
        const labels = { "node-role.kubernetes.io/gpu": "", "node.kubernetes.io/fast": "", "notkubernetes.io/a": "" };
        const pools = {
            a: {},
            b: { count: 1, autoscale },
            c: { autoscale, labels },
            d: { autoscale: { min: 2, max: 1 } },
        };
        assert.deepEqual(
            problemsOf(() => awsCluster({ pools }))
                .map((problem) => problem.split(":")[0])
                .sort(),
            ["pools.a.count", "pools.b.count", "pools.c.labels.node-role.kubernetes.io/gpu", "pools.d.autoscale.max"],
        );
    });

    it("counts with its maximum against the pod range", () => {
        const [problem] = problemsOf(() => awsCluster({ pools: { a: { autoscale: { min: 0, max: 256 } } } }));
        assert.match(problem, /^network.podCidr: .* 256 nodes, but the cluster has 257/);
    });

    it("is refused where the infrastructure has no elastic groups", () => {
        const infrastructure = { problems: [], traits: { nodeCidrs: {}, defaultCni: "none" }, checkCluster: () => [] };
        const args = { kubernetesVersion: "1.36.5", infrastructure, pools: { a: { autoscale } } };
        assert.match(
            problemsOf(() => new Cluster("lab", args)).join(),
            /^pools.a.autoscale: is not possible on this infrastructure/,
        );
    });

    it("waits until its minimum of nodes is Ready", async () => {
        const withStatus = (status) => ({ status: { conditions: [{ type: "Ready", status }] } });
        const replies = [[], ["True", "False"], ["True", "True"]].map((statuses) => statuses.map(withStatus));
        const list = mock.method(KubernetesApi.prototype, "list", async () => replies.shift());
        const call = mock.method(KubernetesApi.prototype, "call" as never, async () => ({}));
        await members
            .create({ api: {}, rollout: { group: "batch" }, taints: [], awaited: 2 })
            .finally(() => [list, call].forEach((it) => it.mock.restore()));
        assert.equal(list.mock.callCount(), 3);
    });

    it("refuses a maximum below its number of nodes, except 0", async () => {
        const list = mock.method(KubernetesApi.prototype, "list", async () => [{}, {}, {}]);
        const lowerTo = (max) => ceiling.update("id", { pool: "batch", max: 5 }, { api: {}, pool: "batch", max });
        try {
            await assert.rejects(lowerTo(2), /batch has 3 nodes.*drain` 1 of them/);
            for (const max of [3, 0]) assert.equal((await lowerTo(max)).outs.max, max);
        } finally {
            list.mock.restore();
        }
    });

    it("minds a withdrawn image only when it is new to the pool", async () => {
        await pulumi.runtime.setMocks({
            newResource: ({ name }) => ({ id: name, state: {} }),
            call: () => assert.fail("no results"),
        });
        const news = { wanted: "ami-1", found: await valueOf(new Images(undefined).find("ami-1", "t3.medium")) };
        assert.deepEqual((await pinnedImage.check({ wanted: "ami-1" }, news)).failures, []);
        for (const olds of [{}, { wanted: "ami-2" }]) {
            const { failures } = await pinnedImage.check(olds, news);
            assert.match(failures[0].reason, /Could not find the image ami-1/);
        }
    });

    it("puts no cloud's name into the cluster's code", () => {
        const files = readdirSync("components/cluster", { recursive: true, encoding: "utf8" }).filter((file) =>
            file.endsWith(".ts"),
        );
        assert.ok(files.includes("elastic/pool.ts"));
        assert.deepEqual(
            files.filter((file) => /\b(aws|ec2|amazon)/i.test(readFileSync(`components/cluster/${file}`, "utf8"))),
            [],
        );
    });
});
