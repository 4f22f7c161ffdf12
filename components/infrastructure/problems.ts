import { type Problem, under } from "../schema/problems";
import type { Infrastructure } from "./infrastructure";

/** What is wrong with a component's `infrastructure` argument. */
export function infrastructureProblems(infrastructure: Pick<Infrastructure, "problems"> | undefined): Problem[] {
    const problems = infrastructure?.problems ?? [
        { path: [], message: "is required, and must be an Infrastructure such as new LocalInfrastructure(name)" },
    ];
    return under(["infrastructure"], problems);
}
