import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { logIn } from "../../../components/infrastructure/openstack/api/log-in";
import type { Session } from "../../../components/infrastructure/openstack/api/session";

/** Where the services listen: an address of the test's own network namespace. */
export const CLOUD_ADDRESS = "192.0.2.10";
export const AUTH_URL = `https://${CLOUD_ADDRESS}:5443/v3`;
/** Every character that an INI file, YAML or a shell could take for its own. */
export const PASSWORD = `p#a;s$s "w' \\o=rd`;

/** A user who is a plain member of one project. */
export interface Tenant {
    projectId: string;
    /** What their openrc would set. */
    env: Record<string, string>;
    api: Session;
}

/**
 * Real Keystone (behind a private CA), Nova, Neutron, Glance, Placement, Octavia and Cinder. It has the external
 * network `public`, the image `ubuntu` and the flavors `small` and `large`. Servers boot nothing: see `DataPlane`.
 *
 *     const cloud = await Cloud.start(); // after prepare.sh, and under isolated.sh
 *     Object.assign(project.env, (await cloud.addTenant()).env);
 */
export class Cloud {
    admin: Session;
    readonly caFile: string;
    #names = 0;

    private constructor(
        folder: string,
        readonly stop: () => Promise<void>,
    ) {
        this.caFile = join(folder, "ca.pem");
    }

    /** With TEST_CLOUD_FOLDER it uses what `cloud.sh run` already runs there, which saves the start. */
    static async start() {
        const running = process.env.TEST_CLOUD_FOLDER;
        const cloud = running ? new Cloud(running, async () => {}) : await Cloud.boot();
        cloud.admin = await cloud.logIn("admin", "test", { projectName: "admin", projectDomainId: "default" });
        return cloud;
    }

    private static async boot() {
        const folder = mkdtempSync(join(tmpdir(), "pulumi-kubeadm-openstack-"));
        const services = spawn(join(__dirname, "cloud.sh"), ["run", folder], { stdio: ["ignore", "pipe", "inherit"] });
        const exited = once(services, "exit");
        process.once("exit", () => services.kill("SIGKILL"));
        const isReady = await Promise.race([once(services.stdout, "data").then(() => true), exited.then(() => false)]);
        if (!isReady) throw new Error(`OpenStack did not start: see ${folder}/log`);
        return new Cloud(folder, async () => {
            services.kill("SIGKILL");
            await exited;
            rmSync(folder, { recursive: true, maxRetries: 10 });
        });
    }

    /** A new user in a new, empty project, or else in the given one. */
    async addTenant(projectId?: string): Promise<Tenant> {
        const name = this.newName("tenant");
        projectId ??= await this.create("project", { name });
        const userId = await this.create("user", { name, password: PASSWORD });
        for (const role of await this.admin.list("keystone", "/roles")) {
            if (!["member", "load-balancer_member"].includes(role.name)) continue;
            await this.admin.call("PUT", "keystone", `/projects/${projectId}/users/${userId}/roles/${role.id}`);
        }
        const env = {
            OS_AUTH_URL: AUTH_URL,
            OS_CACERT: this.caFile,
            OS_REGION_NAME: "RegionOne",
            OS_PROJECT_ID: projectId,
            OS_USERNAME: name,
            OS_USER_DOMAIN_NAME: "Default",
            OS_PASSWORD: PASSWORD,
        };
        return { projectId, env, api: await this.logIn(name, PASSWORD, { projectId }) };
    }

    /** A public image. Without a name it gets one that no other has. */
    async addImage(name = this.newName("image")) {
        const image = { name, visibility: "public", disk_format: "raw", container_format: "bare" };
        const { id } = await this.admin.call<{ id: string }>("POST", "glance", "/images", image);
        const { token } = this.admin;
        const headers = { "x-auth-token": this.admin.key, "content-type": "application/octet-stream" };
        const url = token.catalog.find(({ type }) => type === "image").endpoints[0].url;
        await fetch(`${url}/v2/images/${id}/file`, { method: "PUT", headers, body: Buffer.alloc(1024) });
        return { id, name };
    }

    async addFlavor(name = this.newName("flavor")) {
        const flavor = { id: `id-of-${name}`, name, vcpus: 2, ram: 2048, disk: 20 };
        await this.admin.call("POST", "nova", "/flavors", { flavor });
        return flavor;
    }

    /** The names of all that a project holds, by kind. Neutron's own `default` group does not count. */
    async inventory({ api, projectId }: Tenant) {
        const own = { project_id: projectId };
        const kinds = ["networks", "subnets", "routers", "ports", "floatingips", "security-groups"];
        const lists = {
            ...Object.fromEntries(kinds.map((kind) => [kind, api.list("neutron", `/${kind}`, own)])),
            servers: api.list("nova", "/servers"),
            serverGroups: api.list("nova", "/os-server-groups"),
            balancers: api.list("octavia", "/lbaas/loadbalancers"),
            volumes: api.list("cinder", "/volumes"),
            credentials: api.list("keystone", `/users/${api.token.user.id}/application_credentials`),
        };
        const inventory: Record<string, string[]> = {};
        for (const [kind, list] of Object.entries(lists)) {
            const names = (await list).map(({ id, name }) => name || id).filter((name) => name !== "default");
            if (names.length > 0) inventory[kind] = names.sort();
        }
        return inventory;
    }

    private newName(kind: string) {
        return `${kind}-${process.pid}-${++this.#names}`;
    }

    private async create(kind: string, fields: object): Promise<string> {
        const body = { [kind]: { ...fields, domain_id: "default" } };
        return (await this.admin.call("POST", "keystone", `/${kind}s`, body))[kind].id;
    }

    private logIn(username: string, password: string, project: object) {
        const caCert = readFileSync(this.caFile, "utf8");
        return logIn({ authUrl: AUTH_URL, caCert, username, password, userDomainId: "default", ...project });
    }
}
