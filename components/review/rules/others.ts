import { code } from "../markdown";
import { counted, explained, groupBy, named } from "../phrases";
import { lineOf, type Resource } from "../resources";
import type { Finding, Rule } from "./rule";

/** Types that hold nothing which the program cannot make again. The loss of any other counts as destructive. */
const STATELESS = [
    /^pulumi:providers:/,
    /\/kubeadm:(?:TokenPublisher|ElasticCeiling|AwsImage|LocalImages)$/,
    /^tls:.*:(?:CertRequest|LocallySignedCert)$/,
    /^kubernetes:(?:rbac\.authorization|networking|admissionregistration|apiregistration|scheduling|storage)\.k8s\.io\//,
    /^kubernetes:(?:apps|batch|core|policy|autoscaling)\/\w+:(?:Deployment|DaemonSet|Job|CronJob|ConfigMap|NamespacePatch|Service|ServiceAccount|PodDisruptionBudget|HorizontalPodAutoscaler)$/,
    /^kubernetes:telemetry\.intel\.com\//,
    /^(?:aws|openstack):.*:(?:SecGroupRule|SecurityGroup(?:Ingress|Egress)?Rule|RolePolicy|RolePolicyAttachment|TargetGroupAttachment|Member)$/,
];

const VERBS = { create: "creates", import: "adopts", delete: "deletes", forget: "stops managing, but keeps," };

/** Whatever no other rule knows, so that no change goes unsaid. */
export const others: Rule = (changes) => {
    const isEdit = ({ action }: Resource): boolean => action === "update" || action === "replace";
    const rest = changes.filter((it) => !isEdit(it) && it.action !== "same");
    return [
        ...[
            ...groupBy(
                changes.filter(isEdit),
                ({ action, type, differences }) => action + type + explained(differences),
            ).values(),
        ].map(edits),
        ...[...groupBy(rest, (it) => (it.action === "create" && ownerOf(it)) || it.action + it.type).values()].map(
            arrivalsAndDepartures,
        ),
    ];
};

function edits(covers: [Resource, ...Resource[]]): Finding {
    const [first] = covers;
    const verb = isRebuild(first) ? "rebuilds, and so erases," : `${first.action}s`;
    return {
        text: `${verb} ${subjectOf(covers)}${explained(first.differences)}`,
        isDestructive: covers.some(isLoss),
        covers,
    };
}

function arrivalsAndDepartures(covers: [Resource, ...Resource[]]): Finding {
    const [first] = covers;
    const owner = first.action === "create" && covers.length > 1 && ownerOf(first);
    const subject = owner
        ? `${counted(covers.length, "resource")} for ${owner.kind} ${code(owner.name)}`
        : subjectOf(covers);
    return {
        text: `${VERBS[first.action as keyof typeof VERBS]} ${subject}`,
        isDestructive: covers.some(isLoss),
        covers,
    };
}

function subjectOf(resources: [Resource, ...Resource[]]): string {
    return `${named(resources.map(({ name }) => name))} (${code(resources[0].kind ?? resources[0].type)})`;
}

/** The component of ours that made it. */
function ownerOf(resource: Resource): Resource | undefined {
    return lineOf(resource).find(({ kind, state }) => kind !== undefined && !state.custom);
}

function isLoss(resource: Resource): boolean {
    // The plugin replaces a Secret to rotate it, and the program has all of the new one.
    if (resource.action === "replace" && resource.type === "kubernetes:core/v1:Secret") return false;
    const goes = resource.action === "delete" || (resource.action === "replace" && !resource.old?.retainOnDelete);
    return isRebuild(resource) || (goes && !STATELESS.some((type) => type.test(resource.type)));
}

/** Nova gives a server a new image in place, which Pulumi shows as a mere update. */
function isRebuild({ type, action, differences }: Resource): boolean {
    const isImage = ({ path }: Resource["differences"][number]): boolean => /^image(?:Id|Name)$/.test(String(path[0]));
    return type === "openstack:compute/instance:Instance" && action === "update" && differences.some(isImage);
}
