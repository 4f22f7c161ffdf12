import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hostImage, KUBERNETES_VERSIONS } from "../../components/infrastructure/local/hosts";
import { cloudConfig } from "../../components/node/cloud-init";
import { DISCOVERY_KUBECONFIG, initConfig, joinConfig } from "../../components/node/kubeadm-config";
import { bootSettings, controlPlaneSettings, registration } from "../support/samples";
import { attempt, run } from "../support/run";

describe("rendered documents", () => {
    const folder = mkdtempSync(join(tmpdir(), "documents-"));
    after(() => rmSync(folder, { recursive: true }));

    for (const kubernetesVersion of KUBERNETES_VERSIONS) {
        const validate = (document: string) => {
            // kubeadm wants the discovery file to exist.
            writeFileSync(join(folder, "kubeadm.yaml"), document.replace(DISCOVERY_KUBECONFIG, "/dev/null"));
            const kubeadm = hostImage().binary("kubeadm", kubernetesVersion);
            return attempt(kubeadm, ["config", "validate", "--config", join(folder, "kubeadm.yaml")]);
        };
        const documents = {
            init: initConfig(registration, { ...controlPlaneSettings, kubernetesVersion }),
            "control-plane join": joinConfig(registration, true),
            "worker join": joinConfig(registration, false),
        };
        for (const [name, document] of Object.entries(documents)) {
            it(`kubeadm ${kubernetesVersion} accepts the ${name} configuration`, async () => {
                assert.equal((await validate(document)).output.trim(), "ok");
            });
        }
        it(`kubeadm ${kubernetesVersion} would notice a wrong field`, async () => {
            assert.equal((await validate(documents.init.replace("certSANs", "certSans"))).ok, false);
        });
    }

    it("cloud-init's schema accepts the user-data", async () => {
        // In a mount namespace of its own, so that the shared image stays as it is.
        const script = `mount -t tmpfs tmpfs "$0/tmp" && mount --rbind /dev "$0/dev" && cat >"$0/tmp/user-data" &&
            exec chroot "$0" cloud-init schema --config-file /tmp/user-data`;
        const output = await run("unshare", ["--mount", "sh", "-c", script, hostImage().root], {
            input: cloudConfig(bootSettings),
        });
        assert.match(output, /^Valid schema/m);
        assert.doesNotMatch(output, /deprecat/i);
    });
});
