import * as pulumi from "@pulumi/pulumi";
import { cloudConfig } from "../../node/cloud-init";
import { isPlainObject } from "../../schema/parse";
import { InvalidArgumentsError, type Problem } from "../../schema/problems";
import type { Foundation } from "../foundation";
import type { Group } from "../group";
import { elasticNode } from "./settings";
import { elasticUserData } from "./user-data";

/** Room for what is known only once the cluster has been begun: keys, the endpoint, the infrastructure's script. */
export const RESERVED_BYTES = { static: 700, elastic: 1900 };

const READABLE = "the user-data of an elastic pool can be read by anyone who may look at the cloud account";

/** Fails unless the user-data of every machine is sound. It needs nothing that the cluster makes, so it can come first. */
export async function vetUserData(foundation: Foundation, parent: pulumi.Resource): Promise<void> {
    const { spec, plan } = foundation;
    const pools = Object.entries(spec.pools).filter(([, pool]) => pool.autoscale);
    const found = await Promise.all([
        staticProblems(foundation),
        ...pools.map(([name, pool]) => elasticPoolProblems({ name, role: "worker", spec: pool, foundation, parent })),
    ]);
    // Each pool repeats what is wrong with `nodes`.
    const problems = [...new Map(found.flat().map((problem) => [JSON.stringify(problem), problem])).values()];
    if (problems.length > 0) throw new InvalidArgumentsError(`Cluster "${plan.name}"`, problems);
}

function staticProblems(foundation: Foundation): Promise<Problem[]> {
    return onceKnown(pulumi.output(foundation.spec.nodes.adminUser), (adminUser) => {
        const bootKey = { privateKeyPem: "", publicKey: "" };
        const bytes = Buffer.byteLength(cloudConfig({ hostname: "", adminUser, managementPublicKey: "", bootKey }));
        return sizeProblems(foundation, ["nodes", "adminUser"], bytes + RESERVED_BYTES.static, "give fewer keys");
    });
}

/** Paths start at the cluster's arguments. */
export async function elasticPoolProblems(group: Group): Promise<Problem[]> {
    const { name, spec, foundation } = group;
    const secrets = await secretPaths({ nodes: foundation.spec.nodes, pools: { [name]: spec } });
    const site = { ...foundation.site, endpoint: { ...foundation.site.endpoint, internalHost: "" } };
    const blanks = { server: "", caCertificate: "", identify: "" };
    const others = await onceKnown(elasticNode({ ...group, foundation: { ...foundation, site } }, blanks), (node) => {
        const bytes = elasticUserData(node).length + RESERVED_BYTES.elastic;
        const advice = "put large files in the image, or fetch them with a command";
        return [
            ...loginProblems(["nodes", "proxy", "url"], node.system.proxy?.url),
            ...loginProblems(["nodes", "mirrors", "files"], node.runtime.mirrors.files),
            ...sizeProblems(foundation, ["pools", name], bytes, advice),
        ];
    });
    const message = `must not be a secret: ${READABLE}. Have a command fetch it, or give it to other pools only`;
    return [...secrets.map((path) => ({ path, message })), ...others];
}

function sizeProblems({ infrastructure }: Foundation, path: string[], bytes: number, advice: string): Problem[] {
    const limit = infrastructure.traits.maxUserDataBytes ?? Infinity;
    if (bytes <= limit) return [];
    return [{ path, message: `needs about ${bytes} bytes of user-data, and the limit is ${limit}; ${advice}` }];
}

function loginProblems(path: string[], url?: string): Problem[] {
    const { username, password } = url ? new URL(url) : { username: "", password: "" };
    return username || password ? [{ path, message: `must not hold a user name or password: ${READABLE}` }] : [];
}

async function secretPaths(value: unknown, path: PropertyKey[] = []): Promise<PropertyKey[][]> {
    if (pulumi.Output.isInstance(value)) return (await pulumi.isSecret(pulumi.output(value))) ? [path] : [];
    const entries = Array.isArray(value) ? [...value.entries()] : isPlainObject(value) ? Object.entries(value) : [];
    return (await Promise.all(entries.map(([key, item]) => secretPaths(item, [...path, key])))).flat();
}

/** Finds nothing in a preview that cannot know the value. Waiting for an output itself would make it a dependency. */
async function onceKnown<T>(value: pulumi.Output<T>, check: (known: T) => Problem[]): Promise<Problem[]> {
    let problems: Problem[] = [];
    await pulumi.isSecret(value.apply((known) => void (problems = check(known))));
    return problems;
}
