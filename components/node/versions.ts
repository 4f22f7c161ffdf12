/**
 * Everything that depends on the Kubernetes minor version. A new minor is one new row. Many tags of AWS's controller
 * have no image: take those that the repository kubernetes/k8s.io promotes to registry.k8s.io.
 */
const MINORS = {
    "1.33": {
        containerd: "2.2.7",
        runc: "1.3.6",
        cniPlugins: "1.9.1",
        descheduler: "0.33.0",
        openStack: "1.33.1",
        cinderChart: "2.33.1",
        autoscaler: "1.33.6",
        awsCloudController: "1.33.4",
    },
    "1.34": {
        containerd: "2.2.7",
        runc: "1.3.6",
        cniPlugins: "1.9.1",
        descheduler: "0.34.0",
        openStack: "1.34.1",
        cinderChart: "2.34.3",
        autoscaler: "1.34.5",
        awsCloudController: "1.34.3",
    },
    "1.35": {
        containerd: "2.2.7",
        runc: "1.3.6",
        cniPlugins: "1.9.1",
        descheduler: "0.35.1",
        openStack: "1.35.0",
        cinderChart: "2.35.0",
        autoscaler: "1.35.2",
        awsCloudController: "1.35.2",
    },
    "1.36": {
        containerd: "2.3.4",
        runc: "1.4.3",
        cniPlugins: "1.9.1",
        descheduler: "0.36.0",
        openStack: "1.36.0",
        cinderChart: "2.36.0",
        autoscaler: "1.36.1",
        awsCloudController: "1.36.1",
    },
    "1.37": {
        containerd: "2.3.4",
        runc: "1.4.3",
        cniPlugins: "1.9.1",
        descheduler: "0.36.0",
        openStack: "1.36.0",
        cinderChart: "2.36.0",
        autoscaler: "1.37.0",
        awsCloudController: "1.37.0",
    },
};

export type VersionFacts = (typeof MINORS)[keyof typeof MINORS];

export const SUPPORTED_MINORS = Object.keys(MINORS);

/** `1.36` of `1.36.5`. */
export function minorOf(kubernetesVersion: string): string {
    return kubernetesVersion.split(".", 2).join(".");
}

export function factsFor(kubernetesVersion: string): VersionFacts {
    return MINORS[minorOf(kubernetesVersion) as keyof typeof MINORS];
}
