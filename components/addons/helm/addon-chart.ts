import type * as pulumi from "@pulumi/pulumi";
import type { Problem } from "../../schema/problems";
import { kindOf, sourceProblems } from "./checks";
import type { HelmReleaseArgs } from "./release";
import type { ChartOverrides, Values } from "./spec";
import { mergeValues } from "./values";

export interface AddonChart {
    chart: string;
    repository: string;
    version: string;
    values?: pulumi.Input<Values>;
}

/** The release arguments of an add-on's chart, with what the user set in a `chartOverridesSchema` applied. */
export function addonChart(own: AddonChart, overrides: ChartOverrides = {}): HelmReleaseArgs {
    const { chart = own.chart, credentials, caCertificate } = overrides;
    return {
        chart,
        repository: overrides.repository ?? (kindOf(chart) === "name" ? own.repository : undefined),
        version: overrides.version ?? (kindOf(chart) === "path" ? undefined : own.version),
        credentials,
        caCertificate,
        values: mergeValues(own.values, overrides.values),
    };
}

/** What would be wrong with any add-on's chart under these overrides. */
export function overrideProblems(overrides?: ChartOverrides): Problem[] {
    return sourceProblems(addonChart({ chart: "own", repository: "own", version: "own" }, overrides));
}
