import { AUTOSCALER_TAG_PREFIX } from "../../addons/autoscaler/backend";
import { parseTaint } from "../../kubernetes/marks";
import { InvalidArgumentsError } from "../../schema/problems";

const MAX_TAGS = 50;
const MAX_KEY_LENGTH = 128;
/** What the system takes of a disk, and what the kubelet keeps free. */
const USABLE_DISK_SHARE = 0.8;

export interface GroupDescription {
    pool: string;
    cluster: string;
    labels: Record<string, string>;
    taints: string[];
    diskGib: number;
    /** For its machines too. */
    ownTags: Record<string, string>;
}

export interface GroupTag {
    key: string;
    value: string;
    propagateAtLaunch: boolean;
}

/** The tags by which the autoscaler finds a group, and knows what its nodes will be like while it has none. */
export function groupTags({ pool, cluster, labels, taints, diskGib, ownTags }: GroupDescription): GroupTag[] {
    const hints: [string, string][] = [
        ["enabled", "true"],
        [cluster, "owned"],
        ["node-template/resources/ephemeral-storage", `${Math.floor(diskGib * USABLE_DISK_SHARE)}Gi`],
        ...Object.entries(labels).map(([key, value]): [string, string] => [`node-template/label/${key}`, value]),
        ...taints
            .map(parseTaint)
            .map(({ key, value = "", effect }): [string, string] => [
                `node-template/taint/${key}`,
                `${value}:${effect}`,
            ]),
    ];
    const tags = [
        ...Object.entries(ownTags).map(([key, value]) => ({ key, value, propagateAtLaunch: true })),
        ...hints.map(([key, value]) => ({ key: `${AUTOSCALER_TAG_PREFIX}/${key}`, value, propagateAtLaunch: false })),
    ];

    const keys = tags.map(({ key }) => key);
    const messages = [
        ...(keys.length > MAX_TAGS
            ? [`needs ${keys.length} tags, and the limit is ${MAX_TAGS}; drop some labels or tags`]
            : []),
        ...keys
            .filter((key) => key.length > MAX_KEY_LENGTH)
            .map((key) => `needs the tag ${key}, of ${key.length} characters, and the limit is ${MAX_KEY_LENGTH}`),
        ...keys
            .filter((key, index) => keys.indexOf(key) !== index)
            .map((key) => `needs the tag ${key} twice; give its taints different keys`),
    ];
    if (messages.length === 0) return tags;
    const problems = messages.map((message) => ({ path: ["pools", pool], message }));
    throw new InvalidArgumentsError(`The Auto Scaling group of ${pool}`, problems);
}
