import type * as pulumi from "@pulumi/pulumi";
import { kindOf } from "./checks";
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
        version: overrides.version ?? own.version,
        credentials,
        caCertificate,
        values: mergeValues(own.values, overrides.values),
    };
}
