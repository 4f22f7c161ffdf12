import { AwsClient } from "aws4fetch";
import type { Cloud } from "../../../keeper";

const TIMEOUT_MS = 20_000;

export interface AutoScalingAccess {
    region: string;
    url: string;
    metadataUrl: string;
    /** A group's name is this and its pool's. */
    groupPrefix: string;
}

/** Replaces instances with the role of the instance that it runs on. */
export function autoScaling({ region, url, metadataUrl, groupPrefix }: AutoScalingAccess): Cloud {
    async function call(Action: string, parameters: Record<string, string>): Promise<string> {
        const client = new AwsClient({ ...(await roleKeys(metadataUrl)), region, service: "autoscaling" });
        const body = String(new URLSearchParams({ Action, Version: "2011-01-01", ...parameters }));
        const headers = { "content-type": "application/x-www-form-urlencoded" };
        return textOf(await client.sign(url, { method: "POST", headers, body }));
    }
    return {
        async replace(providerId) {
            const InstanceId = /^aws:\/\/.*\/(i-[0-9a-f]+)$/.exec(providerId)?.[1];
            if (!InstanceId) throw new Error(`${providerId} names no instance`);
            const found = await call("DescribeAutoScalingInstances", { "InstanceIds.member.1": InstanceId });
            // AWS refuses to end an instance twice.
            if (!/<LifecycleState>(?!Terminat)/.test(found)) return;
            await call("TerminateInstanceInAutoScalingGroup", { InstanceId, ShouldDecrementDesiredCapacity: "false" });
        },
        async machinesOf(pool) {
            const name = `${groupPrefix}-${pool}`;
            const group = await call("DescribeAutoScalingGroups", { "AutoScalingGroupNames.member.1": name });
            return [...group.matchAll(/<InstanceId>(i-[0-9a-f]+)</g)].map(([, id]) => `aws:///${id}`);
        },
    };
}

async function roleKeys(base: string): Promise<Record<"accessKeyId" | "secretAccessKey" | "sessionToken", string>> {
    const lifetime = { "x-aws-ec2-metadata-token-ttl-seconds": "60" };
    const token = await textOf(new Request(`${base}/latest/api/token`, { method: "PUT", headers: lifetime }));
    const headers = { "x-aws-ec2-metadata-token": token };
    const read = (role: string): Promise<string> =>
        textOf(new Request(`${base}/latest/meta-data/iam/security-credentials/${role}`, { headers }));
    const { AccessKeyId, SecretAccessKey, Token } = JSON.parse(await read((await read("")).trim()));
    return { accessKeyId: AccessKeyId, secretAccessKey: SecretAccessKey, sessionToken: Token };
}

/** It does not retry, since the keeper's next round does. */
async function textOf(request: Request): Promise<string> {
    const response = await fetch(request, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error: Error) => {
        throw new Error(`${request.url} does not answer (${error.cause ?? error.message})`);
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${request.url} answered ${response.status}: ${text}`);
    return text;
}
