import { type Difference, within } from "../differences";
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
        const differences = asTyped(release.differences);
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
function asTyped(differences: Difference[]): Difference[] {
    const isValue = ({ path }: Difference): boolean => path[0] === "values" && path.length > 1;
    return [...differences.filter((it) => !isValue(it)), ...within(differences.filter(isValue), "values")];
}
