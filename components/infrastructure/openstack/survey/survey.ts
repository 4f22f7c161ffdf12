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
import { findNetworks, type Networks } from "./find";
import { type Claims, type Counted, quotaProblems } from "./quota";
import { type ServerIds, surveyServers, type WantedServer } from "./servers";
import { clusterProblems } from "./services";

export interface Facts extends Networks {
    projectId: string;
    /** The operator's way to the cloud, without their login. */
    cloud: Pick<Credentials, "authUrl" | "regionName" | "caCert" | "insecure">;
}

/** What the program asks for in one go. */
interface Order {
    servers: DeepInput<WantedServer>[];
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

    private pending(): { order: Order; ids: pulumi.Output<Record<string, ServerIds>> } {
        if (this.#pending) return this.#pending;
        const order: Order = { servers: [], claims: {} };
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

    private async check({ servers, claims, cluster }: pulumi.Unwrap<Order>): Promise<Record<string, ServerIds>> {
        const { spec } = this;
        const { session, problems: known } = await this.#opened;
        const [findings, ofCluster] = await Promise.all([
            surveyServers(session, spec, servers as WantedServer[]),
            cluster ? clusterProblems(session, spec, cluster.credentials) : [],
        ]);
        const ofQuota = await quotaProblems(session, claims, findings.newFlavors, spec.rootVolume?.sizeGb);
        const all = [...known, ...ofCluster, ...findings.problems, ...ofQuota];
        const problems = [...new Map(all.map((problem) => [JSON.stringify(problem), problem])).values()];
        if (problems.length > 0) throw new InvalidArgumentsError(this.subject, problems);
        for (const warning of new Set(findings.warnings)) void pulumi.log.warn(warning);
        return findings.ids;
    }

    private explained<T>(work: Promise<T>): Promise<T> {
        return work.catch((error: Error) => {
            throw RunError.isInstance(error) ? error : new RunError(`${this.subject}: ${(error as Error).message}`);
        });
    }
}
