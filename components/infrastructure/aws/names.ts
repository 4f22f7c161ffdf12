/** The names of one cluster in AWS. Each holds part of its ID, so two stacks never share one. */
export interface ClusterNames {
    /** What controllers know the cluster by. */
    cluster: string;
    /** The key of the tag by which they tell what is the cluster's. */
    ownerTag: string;
    /** Starts the names of roles, security groups and Auto Scaling groups. The longest may have 64 characters. */
    prefix: string;
    /** Starts the names of load balancers and target groups, which may have 32. */
    shortPrefix: string;
    /** Where the join token is in Parameter Store. */
    tokenParameter: string;
}

export function clusterNames(name: string, id: string): ClusterNames {
    const suffix = id.slice(0, 8);
    const cluster = `${name}-${suffix}`;
    // "k8s-" keeps a name from starting with "sg-" or "internal-", which AWS reserves.
    return {
        cluster,
        ownerTag: `kubernetes.io/cluster/${cluster}`,
        prefix: `k8s-${cluster}`,
        shortPrefix: `k8s-${name.slice(0, 15).replace(/-+$/, "")}-${suffix}`,
        tokenParameter: `/pulumi-kubeadm/${cluster}/join-token`,
    };
}

export function partitionOf(region: string): { partition: string; domain: string } {
    if (region.startsWith("cn-")) return { partition: "aws-cn", domain: "amazonaws.com.cn" };
    return { partition: region.startsWith("us-gov-") ? "aws-us-gov" : "aws", domain: "amazonaws.com" };
}

/** Where a program on a node finds a service, and the instance's metadata. */
export function urlsOf(
    service: string,
    region: string,
    { services, metadata = "http://169.254.169.254" }: { services?: string; metadata?: string },
): { service: string; metadata: string } {
    return {
        service: services ?? `https://${service}.${region}.${partitionOf(region).domain}/`,
        metadata: metadata.replace(/\/+$/, ""),
    };
}
