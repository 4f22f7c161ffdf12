import type { Difference } from "../differences";
import { code } from "../markdown";
import { explained, quoted, summary, textOf } from "../phrases";
import type { Resource } from "../resources";
import type { Finding, Rule } from "./rule";

export function isRelease({ type }: Resource): boolean {
    return type === "kubernetes:helm.sh/v3:Release";
}

/** Helm releases, whether a `HelmRelease` made them or not. To uninstall one may delete its volumes. */
export const releases: Rule = (changes) =>
    changes.filter(isRelease).flatMap((release): Finding[] => {
        const { chart, version, namespace = "default", name = release.name } = release.state.inputs ?? {};
        const [subject, place, covers] = [code(textOf(name)), code(textOf(namespace)), [release]];
        const differences = asTyped(release);
        switch (release.action) {
            case "create": {
                const source = quoted(chart) + (version ? ` ${quoted(version)}` : "");
                return [{ text: `installs ${subject} in ${place}, from the chart ${source}`, covers }];
            }
            case "update":
                return [{ text: `${subject}: ${summary(differences) || "upgrades the release"}`, covers }];
            case "replace": {
                const text = `uninstalls ${subject} and installs it anew${explained(differences)}`;
                return [{ text, isDestructive: true, covers }];
            }
            case "delete":
                return [{ text: `uninstalls ${subject} from ${place}`, isDestructive: true, covers }];
            default:
                return [];
        }
    });

/** The release's own settings, then its values by the keys that the chart gives them. */
function asTyped({ differences, parent }: Resource): Difference[] {
    const settings = differences.filter(({ path }) => path[0] !== "values");
    // A `HelmRelease` makes the plugin's copy of the values one secret, and keeps a readable one in its own inputs.
    const readable = parent?.kind === "HelmRelease" && parent.differences.length > 0 ? parent.differences : differences;
    const values = readable
        .filter(({ path }) => path[0] === "values")
        .map((it) => (it.path.length > 1 ? { ...it, path: it.path.slice(1) } : { ...it, isSuspect: false }));
    return [...settings, ...values];
}
