import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { utils } from "ssh2";
import { parse, parseAllDocuments } from "yaml";
import { deriveBootKey } from "../../components/machine/derived-keys";
import { cloudConfig } from "../../components/node/cloud-init";
import { componentFiles } from "../../components/node/control-plane-components";
import { downloadsFor } from "../../components/node/downloads";
import { shellVariables } from "../../components/node/job";
import { initConfig } from "../../components/node/kubeadm-config";
import { toYaml } from "../../components/node/yaml";
import { redact } from "../../components/remote/redact";
import { hostileText, QUICK } from "../support/property";
import { bootSettings, controlPlaneSettings, registration } from "../support/samples";

const YAML_1_1 = { version: "1.1" } as const;

describe("values for node scripts", () => {
    it("reach bash exactly as they were", () => {
        fc.assert(
            fc.property(hostileText, fc.array(hostileText), (text, list) => {
                const script = `${shellVariables({ TEXT: text, LIST: list })} printf '%s\\0' "$TEXT" "\${LIST[@]}"`;
                const printed = execFileSync("bash", [], {
                    input: script,
                    encoding: "utf8",
                    env: { ...process.env, LC_ALL: "C" },
                });
                assert.deepEqual(printed.split("\0").slice(0, -1), [text, ...list]);
            }),
            QUICK,
        );
    });
});

describe("YAML for nodes", () => {
    it("keeps any text as text, in printable characters", () => {
        fc.assert(
            fc.property(hostileText, hostileText, (key, value) => {
                const rendered = toYaml({ [key]: [value] });
                assert.deepEqual(parse(rendered, YAML_1_1), { [key]: [value] });
                assert.doesNotMatch(rendered, /[\r\x7f-\x9f\u2028\u2029\ufeff]/);
            }),
            QUICK,
        );
    });
});

describe("user-data", () => {
    it("holds the two accounts and the boot key, and stays under 2 KB", () => {
        const rendered = cloudConfig(bootSettings);
        const { users, ssh_keys, ssh_pwauth } = parse(rendered, YAML_1_1);
        assert.ok(rendered.startsWith("#cloud-config\n") && rendered.length < 2048);
        assert.deepEqual(
            users.map((user) => [user.name, user.groups]),
            [
                ["pulumi", undefined],
                ["ops", ["adm"]],
            ],
        );
        assert.deepEqual([Object.keys(ssh_keys), ssh_pwauth], [["ecdsa_private", "ecdsa_public"], false]);
    });

    it("has a boot key that is each machine's own, and the same on every run", () => {
        const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
        fc.assert(
            fc.property(fc.string(), (name) => {
                const key = deriveBootKey(pem, name);
                const parsed = utils.parseKey(key.privateKeyPem);
                assert.equal(`${parsed.type} ${parsed.getPublicSSH().toString("base64")}`, key.publicKey);
                assert.deepEqual(deriveBootKey(pem, name), key);
                assert.notEqual(deriveBootKey(pem, `${name}-2`).publicKey, key.publicKey);
            }),
            { ...QUICK, numRuns: 30 },
        );
    });
});

describe("kubeadm's configuration", () => {
    const apiServerFlags = (args: Record<string, string>) => {
        const settings = { ...controlPlaneSettings, apiServer: { ...controlPlaneSettings.apiServer, args } };
        const cluster = parseAllDocuments(initConfig(registration, settings), YAML_1_1)[1].toJS();
        return Object.fromEntries(cluster.apiServer.extraArgs.map(({ name, value }) => [name, value]));
    };

    it("turns on encryption, auditing, OIDC and the verification of kubelets", () => {
        const flags = apiServerFlags({});
        for (const flag of [
            "encryption-provider-config",
            "audit-log-path",
            "kubelet-certificate-authority",
            "oidc-ca-file",
        ]) {
            assert.match(flags[flag], /^\//, flag);
        }
        assert.equal(flags["oidc-groups-prefix"], "oidc:");
        assert.equal(flags["cloud-provider"], undefined);
    });

    it("lets a user's flag override a default, and survive the kubelet's expansion of $", () => {
        fc.assert(
            fc.property(hostileText, (value) => {
                const expanded = apiServerFlags({ profiling: value }).profiling.replace(/\$(\$|\(.*?\))/g, (_, rest) =>
                    rest === "$" ? "$" : "!",
                );
                assert.equal(expanded, value);
            }),
            QUICK,
        );
    });

    it("moves a component's file when its content changes, and no other", () => {
        const before = componentFiles(controlPlaneSettings);
        const after = componentFiles({ ...controlPlaneSettings, scheduler: { args: {}, config: { parallelism: 4 } } });
        assert.notEqual(after.schedulerConfig.path, before.schedulerConfig.path);
        assert.equal(after.auditPolicy.path, before.auditPolicy.path);
    });
});

describe("downloads", () => {
    it("come from upstream, or from the same path under a mirror", () => {
        const upstream = downloadsFor("1.36.5", "arm64");
        assert.equal(upstream.kubelet.url, "https://dl.k8s.io/release/v1.36.5/bin/linux/arm64/kubelet");
        for (const [name, { url }] of Object.entries(
            downloadsFor("1.36.5", "arm64", {}, "http://mirror.test/files/"),
        )) {
            assert.equal(url, upstream[name].url.replace("https://", "http://mirror.test/files/"));
        }
    });
});

describe("a quoted log", () => {
    it("shows neither a secret nor the password inside it", () => {
        fc.assert(
            fc.property(hostileText, fc.stringMatching(/^[A-Z0-9]{8,20}$/), hostileText, (before, password, after) => {
                const secret = `curl -u admin:${password} https://example.org`;
                assert.ok(!redact(`${before}${password}${after} ${secret}`, [secret]).includes(password));
            }),
            QUICK,
        );
    });

    it("keeps the rest", () => {
        assert.equal(redact("denied: hunter22 is wrong", ["hunter22"]), "denied: [secret] is wrong");
    });
});
