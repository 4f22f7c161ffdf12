import assert from "node:assert/strict";
import fc from "fast-check";
import { stringify } from "yaml";
import { stackSchema } from "../../../stacks/schema";
import { MINIMAL, open, read, refusal, TOKEN } from "./support";

const pool = (body: string) => `${MINIMAL}pools:\n  web: ${body}\n`;
const version = (typed: string) => MINIMAL.replace("1.34.3", typed);

describe("a stack file", () => {
    describe("as people type it", () => {
        it("may have CRLF and a byte-order mark", () => {
            const text = `${MINIMAL}nodes:\n  commands:\n    - |\n      a\n      b\n`;
            assert.deepEqual(read(`\uFEFF${text.replaceAll("\n", "\r\n")}`), read(text));
            assert.deepEqual(read(text.replaceAll("\n", "\r")), read(text));
        });

        it("may quote numbers and spell booleans in any way", () => {
            assert.equal(read(pool(`{ count: "3" }`)).pools.web.count, 3);
            for (const typed of ["yes", "On", '"true"', "TRUE"]) {
                assert.equal(read(`${MINIMAL}protect: ${typed}`).protect, true);
            }
            assert.equal(read(`${MINIMAL}protect: no`).protect, false);
            assert.match(refusal(pool("{ count: three }")), /pools\.web\.count: must be a number \(test\.yaml:5\)/);
        });

        it("keeps text as it was typed", () => {
            const labels = "{ a: 1.30, b: true, c: 007, d: 1e3, e: no, f: 12345678901234567890, 1.10: 0x1F }";
            assert.deepEqual(read(pool(`{ count: 1, labels: ${labels} }`)).pools.web.labels, {
                ...{ a: "1.30", b: "true", c: "007", d: "1e3", e: "no", f: "12345678901234567890" },
                "1.10": "0x1F",
            });
            const { nodes } = read(`${MINIMAL}nodes: { files: { /a: { content: 1.0, mode: 0640 } } }`);
            assert.deepEqual(nodes.files["/a"], { content: "1.0", mode: "0640" });
        });

        it("may put a v before the version, but must give all of it", () => {
            assert.equal(stackSchema.parse(read(version("v1.36.5"))).kubernetesVersion, "1.36.5");
            assert.match(refusal(version("1.30")), /kubernetesVersion: must be a full version .*\(test\.yaml:1\)/);
        });

        it("may leave a map or a list empty, but not a value", () => {
            const args = read(`${MINIMAL.replace(" {}", "")}pools:\ncontrolPlane:\n  retired:\n`);
            assert.deepEqual(
                [args.infrastructure, args.pools, args.controlPlane],
                [{ local: {} }, {}, { retired: [] }],
            );
            assert.match(refusal(pool("\n    count:")), /pools\.web\.count: must be a number, but is empty/);
        });

        it("may not leave empty what would so be switched on, or lose its default", () => {
            for (const typed of ["", "null", "~"]) {
                assert.match(refusal(`${MINIMAL}telemetryAwareScheduling: ${typed}`), /is empty; write true or false/);
                assert.match(refusal(`${MINIMAL}controlPlane:\n  taints: ${typed}`), /taints: is empty; write \[\]/);
            }
        });

        it("is told to quote a password that starts with a sign, which is not repeated", () => {
            for (const sign of "!|>&*") {
                const message = refusal(`${MINIMAL}name: ${sign}hunter2\n`);
                assert.match(message, /^test\.yaml:4 .*quote text/i);
                assert.doesNotMatch(message, /hunter2/);
            }
        });

        it("is told of a misspelt $secret, and of one for what is no text", () => {
            const values = (typed: string) => `${MINIMAL}releases: { a: { chart: ./a, values: ${typed} } }`;
            assert.match(refusal(values("{ password: { $Secret: token } }")), /password: must be \{ \$secret: key \}/);
            assert.match(refusal(values("{ $secret: token }")), /values: cannot be a secret/);
        });

        it("is not guessed at where no schema gives the type", () => {
            const kubelet = (typed: string) => `${MINIMAL}nodes: { kubelet: { field: ${typed} } }`;
            assert.deepEqual(read(kubelet(`[110, 0.5, "1.30", "no", false, null]`)).nodes.kubelet, {
                field: [110, 0.5, "1.30", "no", false, null],
            });
            for (const typed of ["1.30", "0644", "12345678901234567890"]) {
                assert.match(refusal(kubelet(typed)), /nodes\.kubelet\.field: would lose its spelling/);
            }
            assert.match(refusal(kubelet("no")), /nodes\.kubelet\.field: .* write false, or quote it/);
        });

        it("may not quote a number for the kubelet, unless the field is text", () => {
            const kubelet = (field: string) => `${MINIMAL}nodes: { kubelet: { ${field}: "110" } }`;
            assert.match(refusal(kubelet("maxPods")), /nodes\.kubelet\.maxPods: must not be quoted/);
            assert.deepEqual(read(kubelet("reservedSystemCPUs")).nodes.kubelet, { reservedSystemCPUs: "110" });
        });

        it("is told of a missing space that would make a key of a value", () => {
            const release = (values: string) => `${MINIMAL}releases: { a: { chart: ./a, values: ${values} } }`;
            assert.match(refusal(release("{replicas:3}")), /^test\.yaml:4 needs a space after the colon/);
            assert.deepEqual(open(release("{ a:b: 3 }")).args.releases.a.values, { "a:b": 3 });
        });

        it("is told of no-break spaces outside quotes", () => {
            for (const line of ["name:\u00A0a\nprotect: true", "\u00A0\u00A0name: a", "name: a\u00A0b"]) {
                assert.match(refusal(MINIMAL + line), /^test\.yaml:4 has a no-break space/);
            }
            assert.equal(read(`${MINIMAL}name: "a\u00A0b"`).name, "a\u00A0b");
        });

        it("gives back whatever text was written, in any quoting", () => {
            const style = fc.constantFrom("PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE");
            const property = fc.property(fc.array(fc.string()), style, (commands, defaultStringType) => {
                const text = MINIMAL + stringify({ nodes: { commands } }, { defaultStringType });
                assert.deepEqual(read(text).nodes.commands, commands);
            });
            fc.assert(property, { seed: 6, numRuns: 40 });
        });
    });

    describe("with faults", () => {
        it("suggests the key that was meant, at any depth", () => {
            const message = refusal(`${pool("{ count: 1, lables: {} }")}extend: a.yaml\n`);
            assert.match(message, /pools\.web\.lables: .*did you mean "labels"\? \(test\.yaml:5\)/);
            assert.match(message, /extend: .*did you mean "extends"\? \(test\.yaml:6\)/);
        });

        it("names both places of a repeated key", () => {
            assert.match(
                refusal(`${pool("{ count: 1 }")}  web: { count: 2 }\n`),
                /pools\.web: is set twice, first at test\.yaml:5 \(test\.yaml:6\)/,
            );
        });

        it("names the line of bad YAML without quoting it", () => {
            const message = refusal(`${MINIMAL}name: hunter2: x\n`);
            assert.match(message, /^test\.yaml:4 is not valid YAML/);
            assert.doesNotMatch(message, /hunter2/);
            assert.match(refusal(`${MINIMAL}---\nname: a\n`), /test\.yaml:4 .*another document/);
            assert.match(refusal("# nothing\n"), /must be a map of settings/);
            assert.match(refusal(Buffer.from(`\uFEFF${MINIMAL}`, "utf16le")), /cannot be read as UTF-8/);
        });

        it("is refused past a limit", () => {
            const doubling = Array.from({ length: 40 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
            assert.match(refusal(["x-0: &a0 a", ...doubling].join("\n")), /limit of 100000 values/);
            assert.match(refusal(`a: ${"[".repeat(70)}${"]".repeat(70)}`), /limit of 64 levels/);
            assert.match(refusal("#".repeat(2 ** 21 + 1)), /limit of 2 MiB/);
        });
    });

    describe("with anchors", () => {
        it("reads an alias as the type of each place", () => {
            const { pools } = read(pool("{ count: &n 3, labels: { n: *n } }"));
            assert.deepEqual(pools.web, { count: 3, labels: { n: "3" } });
        });

        it("merges with <<, where its own keys and then the first map win", () => {
            const anchors = "x-a: &a { count: 1, size: a, labels: { v: 1.30 } }\nx-b: &b { size: b, image: b }\n";
            const { pools } = read(anchors + pool("{ count: 2, <<: [*a, *b] }"));
            assert.deepEqual(pools.web, { count: 2, size: "a", image: "b", labels: { v: "1.30" } });
        });

        it("refuses an alias of nothing, or of what holds it", () => {
            assert.match(refusal(pool("*none")), /test\.yaml:5 refers to no anchor/);
            assert.match(refusal(pool("&self { labels: *self }")), /test\.yaml:5 refers to no anchor/);
        });
    });

    describe("with secrets", () => {
        const file = (content: string) => `${MINIMAL}nodes: { files: { /a: { content: ${content} } } }`;

        it("takes them from the stack's config", () => {
            assert.equal(read(file("{ $secret: token }")).nodes.files["/a"].content, TOKEN);
        });

        it("says once what is wrong with one", () => {
            assert.match(refusal(file("{ $secret: other }")), /a problem:\n.*run: pulumi config set --secret other/);
            assert.match(refusal(file("{ $secret: token, a: b }")), /a problem:\n.*and no more/);
            assert.match(refusal(pool("{ count: { $secret: token } }")), /a problem:\n.*count: cannot be a secret/);
        });
    });

    describe("that extends others", () => {
        const shared = {
            "shared/base.yaml": pool("{ count: 1, size: small, packages: [a, b] }"),
            "shared/large.yaml": "extends: base.yaml\npools: { web: { size: large } }",
            "shared/safe.yaml": "extends: base.yaml\nprotect: true",
        };

        it("merges maps, replaces the rest, and lays a common base only once", () => {
            const own = "extends: [shared/large.yaml, shared/safe.yaml]\npools: { web: { packages: [c] } }";
            assert.deepEqual(read(own, shared), {
                ...read(MINIMAL),
                protect: true,
                pools: { web: { count: 1, size: "large", packages: ["c"] } },
            });
        });

        it("does not lose the pools that it inherits to an empty key", () => {
            assert.equal(read("extends: shared/base.yaml\npools:\n", shared).pools.web.count, 1);
        });

        it("refuses a null that was meant to take an inherited map away", () => {
            const message = refusal("extends: shared/base.yaml\npools: { web: null }", shared);
            assert.match(message, /^test\.yaml:2: null cannot take away the map set at shared\/base\.yaml:\d/);
        });

        it("names the file in which a fault was typed", () => {
            const message = refusal("extends: a.yaml\npools: { web: { size: b } }", {
                "a.yaml": pool("{ count: -1 }"),
            });
            assert.match(message, /pools\.web\.count: must not be negative \(a\.yaml:5\)/);
        });

        it("refuses a missing file and a circle", () => {
            assert.match(refusal("extends: a.yaml"), /no file a\.yaml, which test\.yaml extends/);
            assert.match(refusal("extends: a.yaml", { "a.yaml": "extends: test.yaml" }), /test\.yaml extends itself/);
        });
    });
});
