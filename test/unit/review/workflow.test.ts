import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { parse } from "yaml";

const workflow = parse(readFileSync(join(__dirname, "../../../.github/workflows/preview.yml"), "utf8"));
const { stacks, preview, comment } = workflow.jobs;
const BOT = { login: "github-actions[bot]" };

/** One pull request, and the workflow's own script to comment on it. */
class PullRequest {
    comments = [];
    labels = [];
    head = { sha: "abc" };

    /** Resolves to the reasons for which the check failed. */
    async review(stack: string, files: Record<string, string>, sha = "abc") {
        const failures: string[] = [];
        const issues = {
            listComments: () => this.comments,
            createComment: ({ body }) => this.comments.push({ id: this.comments.length, user: BOT, body }),
            updateComment: ({ comment_id, body }) => (this.comments[comment_id].body = body),
        };
        await runInNewContext(`(async () => { ${comment.steps.at(-1).with.script} })()`, {
            require: () => ({ existsSync: (file) => file in files, readFileSync: (file) => files[file] }),
            process: { env: { STACK: stack } },
            context: { repo: { owner: "o", repo: "r" }, payload: { pull_request: { number: 1, head: { sha } } } },
            github: { paginate: (list) => list(), rest: { issues, pulls: { get: () => ({ data: this }) } } },
            core: { setFailed: (reason) => failures.push(reason) },
        });
        return failures;
    }
}

const outcome = (text: string, status = 0) => ({ "review.md": text, "review.status": `${status}\n` });

describe("the preview workflow", () => {
    it("gives credentials only to a job that waits for approval, and never to a fork", () => {
        assert.equal(workflow.on, "pull_request");
        assert.equal(stacks.if, "github.event.pull_request.head.repo.full_name == github.repository");
        assert.deepEqual([preview.needs, preview.environment], ["stacks", "preview-${{ matrix.stack }}"]);
        assert.doesNotMatch(
            JSON.stringify({ ...workflow, jobs: { ...workflow.jobs, preview: {} } }),
            /secrets\.|id-token/,
        );
    });

    it("keeps the token that can comment from the pull request's code", () => {
        assert.deepEqual([workflow.permissions, preview.permissions], [{}, { contents: "read", "id-token": "write" }]);
        assert.ok(comment.steps.every(({ run, uses }) => !run && !uses.includes("checkout")));
    });

    it("keeps one comment per stack, and leaves people's alone", async () => {
        const pull = new PullRequest();
        const quoted = { id: 0, user: { login: "someone" }, body: "<!-- pulumi-kubeadm review of dev -->" };
        pull.comments.push({ ...quoted });
        for (const [stack, text] of [
            ["dev-2", "first"],
            ["dev", "second"],
            ["dev", "third"],
        ]) {
            assert.deepEqual(await pull.review(stack, outcome(text)), []);
        }
        assert.deepEqual(pull.comments[0], quoted);
        assert.deepEqual(
            pull.comments.slice(1).map(({ body }) => body.split("\n")[1]),
            ["first", "third"],
        );
    });

    it("fails on a destructive change until the label allows it, and on a failed preview always", async () => {
        const pull = new PullRequest();
        assert.match((await pull.review("prod", outcome("gone", 3))).join(), /would lose machines or data/);
        pull.labels.push({ name: "allow-destructive" });
        assert.deepEqual(await pull.review("prod", outcome("gone", 3)), []);
        assert.match((await pull.review("prod", outcome("refused", 1))).join(), /no finished preview/);
    });

    it("replaces an earlier review when there is no new one, but not a later one with an old one", async () => {
        const pull = new PullRequest();
        await pull.review("prod", outcome("no changes"));
        assert.match((await pull.review("prod", outcome("stale"), "old")).join(), /later commit/);
        assert.match(pull.comments[0].body, /no changes/);
        assert.match((await pull.review("prod", {})).join(), /no finished preview/);
        assert.match(pull.comments[0].body, /not previewed/);
    });
});
