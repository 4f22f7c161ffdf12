import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { Machine, NodePool } from "../../../components";
import { AwsInfrastructure } from "../../../components/infrastructure/aws";
import { architectureOf } from "../../../components/infrastructure/aws/catalogue";
import { groupTags } from "../../../components/infrastructure/aws/group-tags";
import { checkUserData } from "../../../components/infrastructure/aws/instance";
import { clusterNames } from "../../../components/infrastructure/aws/names";
import { rangesOf } from "../../../components/infrastructure/aws/network";
import { provider as layout } from "../../../components/infrastructure/aws/providers/layout";
import { overlaps, prefixLength } from "../../../components/schema/cidr";
import { QUICK } from "../../support/property";
import { AWS, awsCluster, ID, problemsOf, resourcesOf } from "./support";

const OWNER = "kubernetes.io/cluster/lab-0123abcd";
const batch = {
    autoscale: { min: 0, max: 5, spot: true },
    size: "c7g.large",
    labels: { a: "b" },
    taints: ["x:NoSchedule"],
};

describe("AwsInfrastructure", function () {
    this.timeout(60_000);
    let made;
    before(async () => {
        made = await resourcesOf(() => awsCluster({ controlPlane: { count: 3 }, pools: { web: { count: 1 }, batch } }));
    });

    it("spreads control planes over private subnets, and puts only the bastion in a public one", () => {
        const subnets = Object.entries(made.Instance).map(([name, { subnetId }]) => `${name} ${subnetId}`);
        assert.deepEqual(subnets.sort(), [
            "lab-bastion lab-public-eu-west-1a",
            "lab-control-plane-1 lab-private-eu-west-1a",
            "lab-control-plane-2 lab-private-eu-west-1b",
            "lab-control-plane-3 lab-private-eu-west-1c",
            "lab-web-1 lab-private-eu-west-1a",
        ]);
    });

    it("gives each node exactly one security group with the cluster's tag", () => {
        const nodes = [
            made.Instance["lab-control-plane-1"],
            made.Instance["lab-web-1"],
            made.LaunchTemplate["lab-batch"],
        ];
        for (const { vpcSecurityGroupIds } of nodes) {
            assert.deepEqual(
                vpcSecurityGroupIds.filter((id) => made.SecurityGroup[id].tags[OWNER]),
                ["lab-node"],
            );
        }
    });

    it("admits the allowed ranges to the API and the bastion, and no range to anything else", () => {
        const open = Object.keys(made.SecurityGroupIngressRule).filter(
            (name) => made.SecurityGroupIngressRule[name].cidrIpv4,
        );
        assert.deepEqual(open.sort(), [
            "lab-api-tcp-6443-from-203.0.113.0/24",
            "lab-bastion-tcp-22-from-203.0.113.0/24",
        ]);
        assert.ok(made.SecurityGroupIngressRule["lab-node-udp-8472-from-node"]);
    });

    it("lets a control plane reach itself through the load balancer", () => {
        assert.deepEqual(
            Object.values(made.TargetGroup).map(({ preserveClientIp }) => preserveClientIp),
            ["false", "false"],
        );
    });

    it("puts into a launch template what moto's groups forget", () => {
        const template = made.LaunchTemplate["lab-batch"];
        assert.deepEqual(template.metadataOptions, {
            httpEndpoint: "enabled",
            httpTokens: "required",
            httpPutResponseHopLimit: 1,
        });
        assert.equal(template.iamInstanceProfile.name, "k8s-lab-0123abcd-elastic");
        assert.equal(template.blockDeviceMappings[0].ebs.encrypted, "true");
        assert.equal(template.instanceMarketOptions.marketType, "spot");
        assert.match(template.imageId, /noble-24.04-arm64/);
    });

    it("tags a group so that it can grow from zero, and leaves its size alone", () => {
        const { tags, desiredCapacity } = made.Group["lab-batch"];
        const hints = Object.fromEntries(
            tags.map(({ key, value }) => [key.replace("k8s.io/cluster-autoscaler/", ""), value]),
        );
        assert.equal(desiredCapacity, undefined);
        assert.deepEqual([hints.enabled, hints["lab-0123abcd"], hints[OWNER]], ["true", "owned", "owned"]);
        assert.deepEqual([hints["node-template/label/a"], hints["node-template/taint/x"]], ["b", ":NoSchedule"]);
    });

    it("lets no role change what is not the cluster's, and workers nothing at all", () => {
        const statements = (name) => JSON.parse(made.RolePolicy[name].policy).Statement;
        const unbounded = [...statements("lab-control-plane-cluster"), ...statements("lab-control-plane-scaling")]
            .filter(({ Condition, Resource }) => !Condition && Resource === "*")
            .flatMap(({ Action }) => Action);
        assert.deepEqual(
            unbounded.filter((action) => !action.includes(":Describe")),
            [],
        );
        assert.deepEqual(
            statements("lab-worker-cluster").map(({ Effect }) => Effect),
            ["Deny"],
        );
        assert.deepEqual(
            statements("lab-elastic-cluster").map(({ Action }) => Action),
            [["ssm:GetParameter"]],
        );
    });

    it("makes no network, bastion or public address in a private VPC of the user's", async () => {
        const vpc = { id: "vpc-1", cidr: "172.16.0.0/16", privateSubnetIds: ["subnet-1"] };
        const own = await resourcesOf(() => awsCluster({}, { vpc, public: false, ebsCsi: false }));
        assert.deepEqual(
            [own.Vpc, own.Subnet, own.Eip, own.StorageClass],
            [undefined, undefined, undefined, undefined],
        );
        assert.deepEqual(
            Object.values(own.LoadBalancer).map(({ internal }) => internal),
            [true],
        );
        assert.deepEqual(
            Object.values(own.Instance).map(({ subnetId }) => subnetId),
            ["subnet-1"],
        );
        assert.ok(own.SecurityGroupIngressRule["lab-node-tcp-22-from-203.0.113.0/24"]);
    });

    it("holds a machine of no cluster behind its bastion", async () => {
        const own = await resourcesOf(() => new Machine("solo", { infrastructure: new AwsInfrastructure("lab", AWS) }));
        assert.equal(own.Instance.solo.subnetId, "lab-private-eu-west-1a");
        assert.equal(own.Setup.solo.ssh.bastion.host, "publicIp");
    });

    it("brings one autoscaler, with the first elastic pool that is added from outside", async () => {
        const own = await resourcesOf(() => {
            const cluster = awsCluster();
            for (const name of ["one", "two"]) new NodePool(name, { cluster, ...batch });
        });
        assert.deepEqual(
            [Object.keys(own.Deployment).sort(), Object.keys(own.Group).sort()],
            [
                ["lab-autoscaler", "lab-keeper"],
                ["lab-one", "lab-two"],
            ],
        );
    });

    it("reports all that is wrong with its arguments", () => {
        const paths = (...args) => problemsOf(() => awsCluster(...args)).map((problem) => problem.split(":")[0]);
        assert.deepEqual(paths({}, { region: "Europe", image: "centos", tags: { Name: "x" } }).sort(), [
            "infrastructure.image",
            "infrastructure.region",
            "infrastructure.tags.Name",
        ]);
        assert.deepEqual(paths({}, { zones: ["us-east-1a"] }), ["infrastructure.zones.0"]);
        assert.deepEqual(paths({ controlPlane: { size: "large", image: "Ubuntu" } }), [
            "controlPlane.size",
            "controlPlane.image",
        ]);
        assert.deepEqual(paths({ network: { podCidr: "10.10.0.0/16" } }), ["network.podCidr"]);
    });

    it("is not loaded, nor is its SDK, by the library or the stack program", () => {
        const script = `require("./components"); require("./stacks/compose");
            console.log(Object.keys(require.cache).filter((file) => file.includes("@pulumi/aws")).length)`;
        assert.equal(
            execFileSync(process.execPath, ["--require", "tsx/cjs", "-e", script], { encoding: "utf8" }).trim(),
            "0",
        );
    });
});

describe("AWS's limits", () => {
    it("hold for the names of any cluster", () => {
        fc.assert(
            fc.property(fc.stringMatching(/^[a-z](?:[-a-z0-9]{0,30}[a-z0-9])?$/, { size: "max" }), (name) => {
                const { prefix, shortPrefix } = clusterNames(name, ID);
                assert.match(`${shortPrefix}-pub`, /^(?!internal-)[a-z][-a-z0-9]{0,31}$/);
                assert.ok(`${prefix}-control-plane`.length <= 64);
                assert.notEqual(shortPrefix, clusterNames(name, "ffffffff").shortPrefix);
            }),
            QUICK,
        );
    });

    it("hold for the subnets of any range", () => {
        for (const vpc of ["10.10.0.0/16", "172.16.16.0/20"]) {
            const ranges = [..."abcdefg"].flatMap((letter) => Object.values(rangesOf(vpc, `eu-west-1${letter}`)));
            for (const range of ranges) {
                assert.ok(overlaps(range, vpc) && prefixLength(range) <= 27);
                assert.deepEqual(
                    ranges.filter((other) => overlaps(range, other)),
                    [range],
                );
            }
        }
    });

    it("refuse user-data from the first byte too many", () => {
        checkUserData("web-1", 16384);
        assert.throws(() => checkUserData("web-1", 16385), /web-1 has 16385 bytes, and EC2's limit is 16384/);
    });

    it("refuse a group whose tags would not fit", () => {
        const tagsFor = (more) => () =>
            groupTags({ pool: "p", cluster: "c", labels: {}, taints: [], diskGib: 50, ownTags: {}, ...more });
        const many = Object.fromEntries(Array.from({ length: 48 }, (_, index) => [`k${index}`, ""]));
        assert.throws(tagsFor({ labels: many }), /needs 51 tags, and the limit is 50/);
        assert.throws(tagsFor({ labels: { [`${"a".repeat(60)}/${"b".repeat(30)}`]: "" } }), /the limit is 128/);
        assert.throws(tagsFor({ taints: ["a:NoSchedule", "a:NoExecute"] }), /twice/);
    });

    it("tell Graviton from the rest", () => {
        assert.deepEqual(
            [...new Set(["t4g.small", "c7gn.large", "im4gn.large", "g5g.xlarge", "a1.large"].map(architectureOf))],
            ["arm64"],
        );
        assert.deepEqual(
            [...new Set(["g4dn.xlarge", "m7i-flex.large", "g6.xlarge", "t3.large"].map(architectureOf))],
            ["amd64"],
        );
    });

    it("keep a network from losing a zone or changing its range, but let it gain a zone", async () => {
        const olds = { region: "r", nodeCidr: "10.10.0.0/16", public: true, vpc: "a new VPC", places: ["ra", "rb"] };
        const reasons = async (change) =>
            (await layout.check(olds, { ...olds, ...change })).failures.map(({ reason }) => reason);
        assert.deepEqual(await reasons({ places: ["ra", "rb", "rc"] }), []);
        assert.match((await reasons({ places: ["ra"] })).join(), /^rb cannot be dropped/);
        assert.match((await reasons({ nodeCidr: "10.20.0.0/16" })).join(), /^nodeCidr cannot change/);
    });
});
