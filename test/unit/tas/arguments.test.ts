import assert from "node:assert/strict";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { TasPolicy, TelemetryAwareScheduling } from "../../../components";
import { adapterRules } from "../../../components/addons/tas/adapter";
import { tasOf } from "../../../components/addons/tas/in-cluster";
import { validateCluster } from "../../../components/cluster/spec/validate";
import { formatPath } from "../../../components/schema/problems";
import { anyInfrastructure } from "../../support/samples";

const rule = { metricname: "heat", operator: "GreaterThan", target: 70 } as const;
const deschedule = { strategies: { deschedule: { rules: [rule] } } };

const validate = (telemetryAwareScheduling, more = {}) =>
    validateCluster("test", {
        kubernetesVersion: "1.34.3",
        infrastructure: anyInfrastructure,
        telemetryAwareScheduling,
        ...more,
    });

function problems(option, more = {}): string[] {
    try {
        validate(option, more);
    } catch (error) {
        return error.problems.map(({ path, message }) => `${formatPath(path.slice(1))}: ${message}`);
    }
    return [];
}

describe("the arguments of Telemetry Aware Scheduling", () => {
    before(() => pulumi.runtime.setMocks({ newResource: ({ name }) => ({ id: name, state: {} }), call: () => ({}) }));

    it("follows the cluster's service range and control planes", () => {
        const more = { network: { serviceCidr: "172.20.0.0/27" }, controlPlane: { count: 5 } };
        const { clusterIp, replicas } = tasOf(validate(true, more).spec);
        assert.deepEqual({ clusterIp, replicas }, { clusterIp: "172.20.0.13", replicas: 2 });
        assert.equal(tasOf(validate(undefined).spec), undefined);
    });

    it("opens node-exporter's port only when it installs node-exporter", () => {
        const opens = (option) => validate(option).plan.traffic.some(({ ports }) => ports?.[0] === 9100);
        const options = [true, false, { metrics: false }, { metrics: { prometheusUrl: "http://own.monitoring" } }];
        assert.deepEqual(options.map(opens), [true, false, false, false]);
    });

    it("offers a query under its name, for each node", () => {
        const { metrics } = tasOf(validate({ metrics: { nodeLabel: "host", queries: { heat: "a / b # c" } } }).spec);
        assert.deepEqual(adapterRules(metrics as never).at(-1), {
            seriesQuery: 'up{host!=""}',
            resources: { overrides: { host: { resource: "node" } } },
            name: { matches: "^up$", as: "heat" },
            metricsQuery: "max by (<<.GroupBy>>) (\na / b # c\n)",
        });
    });

    const withLabel = (label: string, operator = "GreaterThan") => ({ ...rule, operator, labels: [label] });
    const badStrategies: [object, RegExp][] = [
        [{}, /strategies: needs a strategy/],
        [{ dontSchedule: { rules: [rule] } }, /did you mean "dontschedule"/],
        [{ dontschedule: { rules: [] } }, /needs a rule/],
        [{ dontschedule: { rules: [{ ...rule, target: 0.5 }] } }, /target: must be a whole number/],
        [{ dontschedule: { rules: [{ ...rule, target: undefined }] } }, /target: is required/],
        [{ deschedule: { rules: [{ ...rule, metricname: "node:heat" }] } }, /metricname: must hold only/],
        [{ scheduleonmetric: { rules: [{ metricname: "heat", operator: "Equals" }] } }, /one of LessThan, Greater/],
        [{ scheduleonmetric: { rules: Array(2).fill({ metricname: "a", operator: "LessThan" }) } }, /exactly one/],
        [{ labeling: { rules: [withLabel("hot")] } }, /as in health=poor/],
        [{ labeling: { rules: [withLabel("example.org/hot=yes")] } }, /without a prefix/],
        [{ labeling: { rules: [withLabel("a=b"), withLabel("a=c", "LessThan")] } }, /\[1\]\.operator: must be Greater/],
    ];
    const badOptions: [unknown, RegExp][] = [
        ...badStrategies.map(([strategies, said]): [unknown, RegExp] => [{ policies: { p: { strategies } } }, said]),
        ["yes", /must be true, false or a map/],
        [{ clusterIp: "10.0.0.13" }, /clusterIp: must be a free address in network.serviceCidr/],
        [{ clusterIp: "10.96.0.10" }, /clusterIp: must be a free address/],
        [{ metrics: { prometheusUrl: "http://me:pw@own" } }, /prometheusUrl: must hold no user name/],
        [{ metrics: { prometheusUrl: "http://own", prometheus: {} } }, /has no effect with prometheusUrl/],
        [{ metrics: { queries: { heat: "<<.Series>>" } } }, /queries.heat: must be a PromQL query/],
    ];
    for (const [option, said] of badOptions) {
        it(`refuses ${JSON.stringify(option)}`, () => assert.match(problems(option).join("\n"), said));
    }

    it("refuses a policy that would take a pool's label off its nodes", () => {
        const pools = { web: { count: 1, labels: { tier: "web" } } };
        assert.deepEqual(problems({ policies: { tier: deschedule, other: deschedule } }, { pools }), [
            "policies.tier: nodes have a label named tier, which TAS would remove; rename the policy",
        ]);
    });

    it("refuses two policies that would fight over one node label", () => {
        const provider = new k8s.Provider("one");
        new TasPolicy("first", { ...deschedule, name: "cool" }, { provider });
        new TasPolicy("elsewhere", { ...deschedule, name: "cool" }, { provider: new k8s.Provider("other") });
        const second = () => new TasPolicy("cool", { ...deschedule, namespace: "shop" }, { provider });
        assert.throws(second, /another policy named cool/);
    });

    it("never falls back to the operator's own cluster", () => {
        assert.throws(() => new TelemetryAwareScheduling("tas"), /need a Kubernetes provider/);
        assert.throws(() => new TasPolicy("cool", deschedule), /cluster: is required/);
    });
});
