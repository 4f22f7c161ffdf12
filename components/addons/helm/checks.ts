import { existsSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { parse } from "yaml";
import type { Problem } from "../../schema/problems";
import type { ReleaseSpec } from "./spec";

/** How `chart` names its chart. */
export function kindOf(chart: string): "path" | "oci" | "url" | "name" {
    if (chart.startsWith(".") || isAbsolute(chart)) return "path";
    if (chart.startsWith("oci://")) return "oci";
    return /^https?:\/\//.test(chart) ? "url" : "name";
}

/** Why a release whose arguments are each valid still cannot be installed. */
export function releaseProblems(spec: ReleaseSpec): Problem[] {
    const problems = sourceProblems(spec);
    for (const [index, file] of spec.valueFiles.entries()) {
        if (!isFile(file)) problems.push({ path: ["valueFiles", index], message: `there is no file ${file}` });
    }
    if (spec.rollbackOnFailure && !spec.wait)
        problems.push({ path: ["rollbackOnFailure"], message: "needs wait, without which nothing fails" });
    return problems;
}

export function sourceProblems({
    chart,
    repository,
    version,
}: Pick<ReleaseSpec, "chart" | "repository" | "version">): Problem[] {
    const kind = kindOf(chart);
    const problems: Problem[] = [];
    const report = (message: string, ...path: PropertyKey[]): void => void problems.push({ path, message });

    // Helm would look such a name up in the operator's own `helm repo list`, which a teammate does not share.
    if (kind === "name" && !repository) {
        report("is required, unless chart is a URL or a path that starts with ./", "repository");
    }
    if (kind !== "name" && repository) report("must be left out, since chart says where the chart is", "repository");
    if ((kind === "name" || kind === "oci") && !version) {
        report("is required, so that the chart never changes unasked", "version");
    }
    if (kind === "oci" && /[:@][^/]*$/.test(chart)) report("must not end in a tag or digest; use version", "chart");
    if (kind === "path" && !isFile(chart) && !isFile(join(chart, "Chart.yaml"))) {
        report(`${chart} is neither an archive nor a folder with a Chart.yaml`, "chart");
    }
    if (kind === "name" && repository && kindOf(repository) === "url" && chart.includes("/")) {
        report("must be the chart's name alone, without that of its repository", "chart");
    }
    const own = kind === "path" && version && versionIn(chart);
    if (own && own.replace(/^v/, "") !== version.replace(/^v/, ""))
        report(`is not that of ${chart}, which is ${own}`, "version");
    return problems;
}

function versionIn(folder: string): string | undefined {
    const file = join(folder, "Chart.yaml");
    return isFile(file) ? parse(readFileSync(file, "utf8"), { schema: "failsafe" })?.version : undefined;
}

function isFile(path: string): boolean {
    return existsSync(path) && statSync(path).isFile();
}
