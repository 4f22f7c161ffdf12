import type { z } from "zod";
import type { Cluster } from "../../cluster/cluster";
import { tryParse } from "../../schema/parse";
import { type Problem, under } from "../../schema/problems";
import { releaseProblems } from "./checks";
import { HelmRelease } from "./release";
import { releaseListSchema } from "./spec";

export type ReleaseList = z.input<typeof releaseListSchema>;

/** What the schema cannot see. Nothing, until the list meets the schema. */
export function releaseListProblems(list: ReleaseList): Problem[] {
    const releases = tryParse("releases", releaseListSchema, list).spec ?? {};
    const own = Object.entries(releases).flatMap(([name, spec]) => under([name], releaseProblems(spec)));
    return [...own, ...inOrder(releases).problems];
}

export function createReleases(cluster: Cluster, list: ReleaseList): void {
    const made = new Map<string, HelmRelease>();
    for (const [name, { after = [], ...args }] of inOrder(list).entries) {
        const dependsOn = after.flatMap((other) => made.get(other) ?? []);
        made.set(name, new HelmRelease(name, { ...args, cluster }, { dependsOn }));
    }
}

/** Each release after those that it names. */
export function inOrder<Release extends { after?: string[] }>(
    list: Record<string, Release>,
): { entries: [string, Release][]; problems: Problem[] } {
    const releases = new Map(Object.entries(list));
    const placed = new Map<string, Release>();
    const waiting = new Set<string>();
    const problems: Problem[] = [];
    const place = (name: string, release: Release): void => {
        if (placed.has(name)) return;
        waiting.add(name);
        for (const [index, otherName] of (release.after ?? []).entries()) {
            const other = releases.get(otherName);
            const report = (message: string): void => void problems.push({ path: [name, "after", index], message });
            if (!other) report(`there is no release named ${otherName}`);
            else if (waiting.has(otherName)) report(`${otherName} cannot come first, since it waits for ${name}`);
            else place(otherName, other);
        }
        waiting.delete(name);
        placed.set(name, release);
    };
    for (const [name, release] of releases) place(name, release);
    return { entries: [...placed], problems };
}
