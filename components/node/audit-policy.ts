/** Who changed what, and who read a Secret. Bodies are never logged, since they can hold secrets. */
export const DEFAULT_AUDIT_POLICY = {
    omitStages: ["RequestReceived"],
    rules: [
        { level: "None", nonResourceURLs: ["/healthz*", "/livez*", "/readyz*", "/version"] },
        { level: "None", users: ["system:apiserver"] },
        {
            level: "None",
            resources: [
                { group: "coordination.k8s.io", resources: ["leases"] },
                { group: "", resources: ["events"] },
                { group: "events.k8s.io" },
            ],
        },
        { level: "Metadata", resources: [{ group: "", resources: ["secrets"] }] },
        {
            level: "None",
            verbs: ["get", "list", "watch"],
            userGroups: ["system:nodes", "system:serviceaccounts:kube-system"],
        },
        {
            level: "None",
            verbs: ["get", "list", "watch"],
            users: ["system:kube-controller-manager", "system:kube-scheduler"],
        },
        { level: "Metadata" },
    ],
};
