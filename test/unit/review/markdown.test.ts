import assert from "node:assert/strict";
import fc from "fast-check";
import { parsePreview } from "../../../components/review/preview";
import { review } from "../../../components/review/review";
import { rendered } from "../../support/review";
import { Steps } from "./previews";

const COMMENT_LIMIT = 65_536;
const KEY = "-----BEGIN EC PRIVATE KEY-----\nMARKER\n-----END EC PRIVATE KEY-----";

const failed = (...messages: string[]) =>
    review({ diagnostics: messages.map((message) => ({ severity: "error", message })) });

function changed(inputs: object, next: object, part: object = {}, type = "acme:index:Thing") {
    const steps = new Steps();
    steps.add(type, "thing", { inputs, next, ...part });
    return steps.review();
}

describe("a review's Markdown", () => {
    it("keeps any name, key, value or error as text", () => {
        const pieces = [
            "`",
            "```",
            "\n",
            "\r",
            " ",
            "\\",
            "*Z*",
            "<Z>",
            "</details>",
            "[Z](Z)",
            "@Z",
            "# Z",
            "|",
            "~~~",
            "\u202E",
        ];
        const text = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((parts) => parts.join(""));
        const property = fc.property(text, text, text, (name, key, value) => {
            const steps = new Steps();
            steps
                .cluster(name)
                .nodes(key, 2, () => ({ next: { kubernetesVersion: value, labels: { [key]: value } } }), 2);
            steps.cluster("other", "delete");
            steps.add("kubernetes:helm.sh/v3:Release", name, { next: { values: { [key]: value } } });
            steps.add("kubernetes:helm.sh/v3:Release", `${name}2`, {
                op: "create",
                inputs: { chart: key, version: value },
            });
            steps.add(`acme:${key}`, name, { op: "delete" });
            for (const { markdown } of [steps.review(), failed(value)]) {
                assert.doesNotMatch(rendered(markdown).prose, /[Z`<\\|~\u202E]/);
            }
        });
        fc.assert(property, { seed: 6, numRuns: 100 });
    });

    it("fits a comment when 500 nodes each change in their own way, and still starts with the loss", () => {
        const steps = new Steps();
        const labels = (n: number) =>
            Object.fromEntries([1, 2, 3, 4, 5].map((key) => [`键${key}`, `值${n}`.repeat(9)]));
        steps.cluster().nodes("general", 500, (n) => (n === 500 ? { op: "delete" } : { next: { labels: labels(n) } }));
        const { markdown, destructive, others } = steps.review();
        assert.ok(Buffer.byteLength(markdown) < COMMENT_LIMIT - 2000);
        assert.deepEqual(destructive, ["drains and removes general-500"]);
        assert.equal(others.length - 1 + Number(/and (\d+) more, for which/.exec(others.at(-1))[1]), 499);
        assert.equal(rendered(markdown).markup.at(-1), "html_block");
    });

    it("is short when 500 nodes change alike", () => {
        const steps = new Steps();
        steps
            .cluster()
            .nodes("general", 500, (n) => (n % 2 ? { op: "delete" } : { next: { kubernetesVersion: "1.36.5" } }));
        const { markdown, destructive } = steps.review();
        assert.match(
            destructive[0],
            /^drains and removes general-1, general-3, .* and 243 more \(250 in all\), one at a time$/,
        );
        assert.ok(markdown.length < 2000);
    });

    it("fits a comment when there are many long errors", () => {
        const { markdown } = failed(...Array.from({ length: 500 }, (_, n) => `${n} ${"值".repeat(999)}\n`.repeat(99)));
        assert.ok(Buffer.byteLength(markdown) < COMMENT_LIMIT - 2000);
        assert.match(markdown, /0 值[^]*more errors/);
    });

    it("shows only the lines of a text that differ", () => {
        const { markdown } = changed({ text: "a\nb\nc\n" }, { text: "a\nB\nc\n" });
        assert.match(markdown, /```diff\n {2}text:\n- {3}b\n\+ {3}B\n```/);
    });

    describe("about secrets", () => {
        it("hides the plain side of a value that becomes or stops being one", () => {
            const [plain, secret] = [
                { a: "MARKER", b: { c: "MARKER" }, d: ["MARKER"] },
                { a: "[secret]", b: "[secret]", d: ["[secret]"] },
            ];
            assert.doesNotMatch(changed(plain, secret).markdown + changed(secret, plain).markdown, /MARKER/);
        });

        it("hides what looks like one, though nobody marked it", () => {
            const next = {
                db: { password: "MARKER" },
                url: "https://me:MARKER@host/",
                pem: KEY,
                pems: [KEY],
                env: [{ name: "DB_PASSWORD", value: "MARKER" }],
                apiKey: { value: "MARKER" },
                credentials: ["MARKER"],
                pgp: KEY.replaceAll("EC PRIVATE KEY", "PGP PRIVATE KEY BLOCK"),
                odd: { token: "MARKER" },
                ...{ secrets: { db: "MARKER" }, DB_PASS: "MARKER", SECRET_KEY_BASE: "MARKER" },
            };
            const reviews = [
                changed({ odd: 1 }, next),
                changed({ a: "MARKER" }, { a: { b: "[secret]" } }),
                changed({ env: [{ value: "MARKER" }] }, { env: [{ value: "new" }, { value: "[secret]" }] }),
                changed({}, { stringData: { a: "MARKER" } }, {}, "kubernetes:core/v1:Secret"),
                changed({}, { userData: "MARKER" }, { state: { additionalSecretOutputs: ["userData"] } }),
                failed(`cannot reach https://me:MARKER@host/ with ${KEY}`),
            ];
            for (const { markdown } of reviews) assert.doesNotMatch(markdown, /MARKER/);
        });

        it("names the one that the provider says has changed", () => {
            const inputs = { a: { "b.c": "[secret]", d: "[secret]" }, n: 1 };
            const { others } = changed(inputs, { n: 2 }, { step: { detailedDiff: { 'a["b.c"]': {}, n: {} } } });
            assert.deepEqual(others, ['updates thing (acme:index:Thing): n 1 to 2, a new secret in a["b.c"]']);
        });
    });
});

describe("a review's input", () => {
    it("is never taken for an unchanged stack when it is empty, cut short or something else", () => {
        assert.equal(review(parsePreview("")).verdict, "failed");
        assert.equal(review({ steps: [{ op: "same", urn: "urn:pulumi:a::b::c::d" }] }).verdict, "failed");
        for (const text of ['{"steps": [', "{}", "[]", "null", '{"steps": [1]}', "Previewing update"]) {
            assert.throws(() => parsePreview(text), /not the whole output/);
        }
        assert.throws(() => review({ steps: [], changeSummary: { same: 3 } }), /--show-sames/);
    });
});
