import { setImmediate as programsEnd } from "node:timers/promises";
import { getAuthScope } from "@pulumi/openstack/identity/getAuthScope";
import * as pulumi from "@pulumi/pulumi";
import { RunError } from "@pulumi/pulumi/errors";
import type { DeepInput } from "../../../engine/dynamic-resource";
import { InvalidArgumentsError, type Problem } from "../../../schema/problems";
import { type Credentials, keystoneUrl } from "../api/credentials";
import { logIn } from "../api/log-in";
import { findOperator, type Selection } from "../api/operator";
import type { Session } from "../api/session";
import type { OpenStackSpec } from "../schema";
import { findNetworks, type Flavor, type Networks } from "./find";
import { type Claims, type Counted, quotaProblems } from "./quota";
import { poolKey, type ServerIds, surveyServers, type WantedPool, type WantedServer } from "./servers";
import { clusterProblems } from "./services";

export interface Facts extends Networks {
    projectId: string;
    /** The operator's way to the cloud, without their login. */
    cloud: Pick<Credentials, "authUrl" | "regionName" | "caCert" | "insecure">;
}

/** What the program asks for in one go. */
interface Order {
    servers: DeepInput<WantedServer>[];
    pools: DeepInput<WantedPool>[];
    claims: Claims;
    cluster?: { credentials?: DeepInput<Credentials> };
}

/** Asks the cloud, in previews too, whether it has and can hold all that the program is about to make. */
export class Survey {
    readonly selection: Selection;
    readonly facts: pulumi.Output<Facts>;
    readonly #opened: Promise<{ session: Session; facts: Facts; problems: Problem[] }>;
    #pending?: { order: Order; ids: pulumi.Output<Record<string, ServerIds>> };

    constructor(
        private readonly subject: string,
        private readonly spec: OpenStackSpec,
        private readonly parent: pulumi.Resource,
    ) {
        const config = new pulumi.Config("openstack");
        this.selection = { cloud: config.get("cloud"), region: config.get("region") };
        this.#opened = this.explained(this.open());
        this.facts = pulumi.output(this.#opened.then(({ facts }) => facts));
    }

    /** Resolves only if all that has been asked for by the end of this tick can be had. */
    get passed(): pulumi.Output<boolean> {
        return this.pending().ids.apply(() => true);
    }

    /** Counts something against its quota. `label` is its name or description, and is returned. */
    claim(kind: Counted, label: string): string {
        (this.pending().order.claims[kind] ??= []).push(label);
        return label;
    }

    addCluster(credentials?: DeepInput<Credentials>): void {
        this.pending().order.cluster = { credentials };
    }

    addServer(server: DeepInput<WantedServer> & { name: string }): pulumi.Output<ServerIds> {
        const { order, ids } = this.pending();
        order.servers.push(server);
        return ids.apply((all) => all[server.name] as ServerIds);
    }

    addPool(pool: DeepInput<WantedPool> & Pick<WantedPool, "cluster" | "name">): pulumi.Output<ServerIds> {
        const { order, ids } = this.pending();
        order.pools.push(pool);
        return ids.apply((all) => all[poolKey(pool)] as ServerIds);
    }

    private pending(): { order: Order; ids: pulumi.Output<Record<string, ServerIds>> } {
        if (this.#pending) return this.#pending;
        const order: Order = { servers: [], pools: [], claims: {} };
        const closed = programsEnd().then(() => {
            this.#pending = undefined;
            return order;
        });
        // The cluster's credentials are secret, but the IDs that come of checking them are not.
        const ids = pulumi.unsecret(pulumi.output(closed).apply((whole) => this.explained(this.check(whole))));
        return (this.#pending = { order, ids });
    }

    private async open(): Promise<{ session: Session; facts: Facts; problems: Problem[] }> {
        const operator = findOperator(this.selection);
        const session = await logIn(operator);
        const [{ problems, ...networks }, scope] = await Promise.all([
            findNetworks(session, this.spec),
            getAuthScope({ name: "scope" }, { parent: this.parent }),
        ]);
        const { id: projectId, name: project } = session.token.project;
        if (scope.projectId !== projectId || (operator.regionName && scope.region !== operator.regionName)) {
            throw new Error(
                `The OpenStack provider is set to another project or region than clouds.yaml or the environment, which name ${project}. Make them agree.`,
            );
        }
        const { authUrl = "", caCert, insecure } = operator;
        const cloud = { authUrl: keystoneUrl(authUrl), regionName: session.region, caCert, insecure };
        return { session, problems, facts: { ...networks, projectId, cloud } };
    }

    private async check({ servers, pools, claims, cluster }: pulumi.Unwrap<Order>): Promise<Record<string, ServerIds>> {
        const { spec } = this;
        const { session, problems: known } = await this.#opened;
        const [findings, ofCluster] = await Promise.all([
            surveyServers(session, spec, servers as WantedServer[], pools as WantedPool[]),
            cluster ? clusterProblems(session, spec, cluster.credentials) : [],
        ]);
        const quotaWith = (elastic: Flavor[]): Promise<Problem[]> => {
            const port = [...(claims.port ?? []), ...elastic.map((_, index) => `of elastic server ${index}`)];
            return quotaProblems(
                session,
                { ...claims, port },
                [...findings.newFlavors, ...elastic],
                spec.rootVolume?.sizeGb,
            );
        };
        const ofQuota = await quotaWith(findings.toMin);
        const all = [...known, ...ofCluster, ...findings.problems, ...ofQuota];
        const problems = [...new Map(all.map((problem) => [JSON.stringify(problem), problem])).values()];
        if (problems.length > 0) throw new InvalidArgumentsError(this.subject, problems);
        for (const { path, message } of findings.toMax.length > 0 ? await quotaWith(findings.toMax) : []) {
            findings.warnings.push(`The elastic pools cannot all reach their max. ${path.join(".")}: ${message}`);
        }
        for (const warning of new Set(findings.warnings)) void pulumi.log.warn(warning);
        return findings.ids;
    }

    private explained<T>(work: Promise<T>): Promise<T> {
        return work.catch((error: Error) => {
            throw RunError.isInstance(error) ? error : new RunError(`${this.subject}: ${(error as Error).message}`);
        });
    }
}
