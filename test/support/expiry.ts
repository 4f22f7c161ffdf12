import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "./project";
import { run } from "./run";

/** Leaves the state as a year would: wherever it holds the admin certificate, that has expired. */
export async function expireAdminCertificate(project: Project) {
    const state = await project.state("--show-secrets");
    const { outputs } = state.deployment.resources.find(({ urn }) => urn.endsWith("LocallySignedCert::test-admin"));
    const files = { in: outputs.certRequestPem, CA: outputs.caCertPem, CAkey: outputs.caPrivateKeyPem };
    const options = Object.entries(files).flatMap(([name, pem]) => {
        project.write(`expiry/${name}`, pem.plaintext ? JSON.parse(pem.plaintext) : pem);
        return [`-${name}`, project.path(`expiry/${name}`)];
    });
    const expired = `${await run("openssl", ["x509", "-req", "-days", "0", ...options])}\n`;
    await sleep(1000);

    // A kubeconfig holds it in base64.
    const replacements = [
        [JSON.stringify(outputs.certPem), JSON.stringify(expired)],
        [btoa(outputs.certPem), btoa(expired)],
        [outputs.validityEndTime, new Date().toISOString()],
    ];
    project.write(
        "expiry/state.json",
        replacements.reduce((json, [from, to]) => json.replaceAll(from, to), JSON.stringify(state)),
    );
    await project.pulumi("stack", "import", "--file", "expiry/state.json");
    rmSync(project.path("expiry"), { recursive: true });
}
