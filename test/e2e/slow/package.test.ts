import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Kubectl } from "../../support/kubectl";
import { Project } from "../../support/project";
import { run } from "../../support/run";

const PREPARED = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pulumi-kubeadm", "package-test");

/** A project whose program is in `folder`, with only what npm installed there. */
async function installed(name: string, folder: string, settings: string) {
    const project = await Project.create();
    for (const file of ["node_modules", "index.js", "package.json"]) rmSync(project.path(file), { recursive: true });
    project.write("Pulumi.yaml", `name: test\n${settings}`);
    await run("cp", ["--archive", `${join(PREPARED, name)}/.`, project.path(folder)]);
    return project;
}

const TEMPLATE_OPTIONS = {
    strict: true,
    outDir: "bin",
    target: "es2020",
    module: "commonjs",
    moduleResolution: "node",
    sourceMap: true,
    experimentalDecorators: true,
    pretty: true,
    noFallthroughCasesInSwitch: true,
    noImplicitReturns: true,
    forceConsistentCasingInFileNames: true,
};

const twoClusters = (moreOptions = "") => `
import * as pulumi from "@pulumi/pulumi";
import * as tls from "@pulumi/tls";
import { Cluster } from "pulumi-kubeadm";
import { LocalInfrastructure } from "pulumi-kubeadm/local";

const platform = new pulumi.ComponentResource("test:index:Platform", "platform");
const mark: pulumi.ResourceTransform = ({ type, props, opts }) =>
    type === "pulumi:providers:kubernetes"
        ? { props: { ...props, namespace: "transformed" }, opts }
        : { props, opts: pulumi.mergeOptions(opts, { customTimeouts: { create: "17m" } }) };

const east = new Cluster(
    "east",
    { kubernetesVersion: "1.34.3", infrastructure: new LocalInfrastructure("east"), pools: { general: { count: 1 } } },
    { providers: [new tls.Provider("mine")], transforms: [mark], ${moreOptions} },
);
const west = new Cluster("west", {
    kubernetesVersion: "1.33.4",
    infrastructure: new LocalInfrastructure("west", { nodeCidr: "10.78.0.0/24" }),
});
export const providers = [east.provider.urn, west.provider.urn];
export const kubeconfigs = { east: east.kubeconfig, west: west.kubeconfig };

// @ts-expect-error: the types are not \`any\`.
const unused = () => new Cluster("typed", { kubernetesVersion: 1, infrastructure: east.foundation.infrastructure });
`;

describe("the package from npm pack, in Pulumi's TypeScript template", () => {
    let project: Project;
    before(async () => {
        project = await installed("packed", ".", "runtime: nodejs");
        project.write("tsconfig.json", JSON.stringify({ compilerOptions: TEMPLATE_OPTIONS, files: ["index.ts"] }));
        project.write("index.ts", twoClusters());
    });
    after(() => project?.dispose());

    it("holds the programs that run in a cluster", () => {
        for (const folder of ["aws/keeper", "openstack/scaler"]) {
            const bundle = `node_modules/pulumi-kubeadm/dist/components/infrastructure/${folder}/main.bundle.cjs`;
            assert.ok(existsSync(project.path(bundle)), bundle);
        }
    });

    it("brings no cloud's SDK with it", () => {
        for (const sdk of ["aws", "openstack"]) assert.ok(!existsSync(project.path(`node_modules/@pulumi/${sdk}`)));
    });

    for (const [module, resolution] of [
        ["commonjs", "node10"],
        ["node16", "node16"],
        ["esnext", "bundler"],
    ]) {
        it(`compiles under ${resolution} resolution, its own declarations included`, async () => {
            const options = ["--noEmit", "--esModuleInterop", "--module", module, "--moduleResolution", resolution];
            await run("node_modules/.bin/tsc", options, { cwd: project.folder });
        });
    }

    it("brings up two clusters", async () => {
        await project.up();
        const { kubeconfigs } = await project.outputs();
        const nodesOf = (name: string) => {
            project.write(name, kubeconfigs[name]);
            return new Kubectl(project.path(name)).readyNodes();
        };
        assert.deepEqual(await nodesOf("east"), ["control-plane-1", "general-1"]);
        assert.deepEqual(await nodesOf("west"), ["control-plane-1"]);
    });

    it("passes providers and transforms on to every child of that cluster alone", async () => {
        const resources = (await project.resources()).filter(({ custom, urn }) => custom && urn.includes(":Cluster$"));
        for (const { urn, type, provider, customTimeouts, inputs } of resources) {
            const isEast = /::east[^:]*$/.test(urn);
            if (type.startsWith("tls:")) assert.equal(provider.includes("::mine::"), isEast, urn);
            if (type === "pulumi:providers:kubernetes") assert.equal(inputs.namespace === "transformed", isEast, urn);
            else assert.equal(customTimeouts?.create === 17 * 60, isEast, urn);
        }
        for (const kind of [":Member", ":kubernetes"]) assert.ok(resources.some(({ type }) => type.endsWith(kind)));
    });

    it("moves a cluster into another component by one alias", async () => {
        project.write("index.ts", twoClusters("parent: platform, aliases: [{ parent: pulumi.rootStackResource }]"));
        assert.deepEqual(await project.preview(), []);
    });
});

describe("the package from a git URL, as an ES module in a subfolder, on Node.js 24 and the newest SDK", () => {
    let project: Project;
    before(async () => {
        project = await installed(
            "cloned",
            "infra",
            "runtime: { name: nodejs, options: { typescript: false } }\nmain: infra/",
        );
        project.env.PATH = `${join(PREPARED, "node/node_modules/node/bin")}:${project.env.PATH}`;
        project.write(
            "infra/index.js",
            `import { Cluster } from "pulumi-kubeadm";
            import { LocalInfrastructure } from "pulumi-kubeadm/local";
            const infrastructure = new LocalInfrastructure("solo");
            export const { kubeconfig } = new Cluster("solo", { kubernetesVersion: "1.34.3", infrastructure });
            export const nodeVersion = process.version;`,
        );
    });
    after(() => project?.dispose());

    it("brings up a cluster, and then previews no change", async () => {
        await project.up();
        assert.match((await project.outputs()).nodeVersion, /^v24\./);
        assert.deepEqual(await (await project.kubectl()).readyNodes(), ["control-plane-1"]);
        assert.deepEqual(await project.preview(), []);
    });

    it("has its command", async () => {
        assert.match(await run(project.path("infra/node_modules/.bin/pulumi-kubeadm"), ["--help"]), /^Usage: /);
    });
});
