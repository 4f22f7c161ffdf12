import assert from "node:assert/strict";
import fc from "fast-check";
import { configFiles, isEncodable, toGcfg } from "../../../components/infrastructure/openstack/addons/cloud-conf";
import { hostileText, QUICK } from "../../support/property";

const authUrl = "https://keystone.example.org:5000/";

/** The keys of a file by gcfg's rules: outside quotes `#` and `;` end a value, and inside there are four escapes. */
function readGcfg(file: string) {
    const lines = file.replaceAll("\r", "").split("\n");
    const pairs = lines.filter((line) => !/^(?:\[\w+\])?$/.test(line)).map((line) => line.match(/^([a-z-]+)=([^]*)$/));
    const unquote = (raw: string) => {
        const [, value, rest] = raw.match(/^((?:"(?:[^"\\]|\\[\\"nt])*"|[^"\\#;])*)([^]*)$/);
        assert.match(rest, /^(?:[#;]|$)/, `gcfg would refuse ${raw}`);
        return value.trim().replace(/\\(.)|"/g, (_, escaped = "") => ({ n: "\n", t: "\t" })[escaped] ?? escaped);
    };
    return Object.fromEntries(pairs.map(([, key, raw]) => [key, unquote(raw)]));
}

describe("cloud.conf", () => {
    it("carries any password and any name", () => {
        const text = hostileText.map((one) => `${one.replaceAll("\r", "")} `);
        const property = fc.property(text, text, text, text, (password, username, projectName, domain) => {
            const login = {
                authUrl,
                password,
                username,
                projectName,
                userDomainName: domain,
                projectDomainName: domain,
            };
            assert.deepEqual(readGcfg(configFiles(login, {})["cloud.conf"]), {
                "auth-url": "https://keystone.example.org:5000/v3",
                password,
                username,
                "tenant-name": projectName,
                "user-domain-name": domain,
                "tenant-domain-name": domain,
            });
        });
        fc.assert(property, QUICK);
    });

    it("refuses what gcfg cannot read, without repeating it", () => {
        for (const password of ["a\rb", "a\0b", "a\ud800b"]) {
            assert.ok(!isEncodable(password));
            assert.throws(() => toGcfg({ Global: { password } }), {
                message: "cloud.conf cannot hold the characters in password",
            });
        }
    });

    it("gives an application credential no user and no project", () => {
        const login = {
            authUrl,
            applicationCredentialId: "id",
            applicationCredentialSecret: "s",
            projectName: "p",
            username: "u",
        };
        const keys = Object.keys(readGcfg(configFiles(login, {})["cloud.conf"]));
        assert.deepEqual(keys, ["auth-url", "application-credential-id", "application-credential-secret"]);
    });

    it("points to the cloud's authority only if there is one", () => {
        const files = configFiles({ authUrl, caCert: "PEM" }, {});
        assert.deepEqual([readGcfg(files["cloud.conf"])["ca-file"], files["ca.crt"]], ["/etc/config/ca.crt", "PEM"]);
        assert.deepEqual(Object.keys(configFiles({ authUrl }, {})), ["cloud.conf"]);
    });

    it("repeats the key of a list, and keeps false", () => {
        assert.equal(
            toGcfg({ A: { name: ["x", "y"], on: false, off: undefined } }),
            '[A]\nname="x"\nname="y"\non="false"\n',
        );
    });
});
