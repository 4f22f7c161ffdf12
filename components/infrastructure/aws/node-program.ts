import { readFileSync } from "node:fs";
import { shellVariables } from "../../node/job";
import { packageFile } from "../../package-file";
import { urlsOf } from "./names";

export interface NodeProgramSettings {
    region: string;
    endpoints: { services?: string; metadata?: string };
    parameter: string;
}

/** One of the programs in `scripts`, whole, with its settings. */
export function nodeProgram(
    name: "identify" | "publish-token",
    { region, endpoints, parameter }: NodeProgramSettings,
): string {
    const script = (file: string): string =>
        readFileSync(packageFile("components", "infrastructure", "aws", "scripts", `${file}.sh`), "utf8");
    const urls = urlsOf("ssm", region, endpoints);
    const values = shellVariables({
        REGION: region,
        PARAMETER: parameter,
        METADATA_URL: urls.metadata,
        SSM_URL: urls.service,
    });
    return `#!/bin/bash\n${values}${script("aws")}${script(name)}`;
}
