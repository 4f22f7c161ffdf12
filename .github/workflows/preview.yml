# Previews each stack on a pull request, and keeps one comment per stack up to date. docs/review.md says how to set it up.
name: Preview

# Never pull_request_target: with this event, GitHub gives a fork's code no secrets and no token that can write.
on: pull_request

permissions: {}

concurrency:
  group: preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  stacks:
    name: Find the stacks
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: read
    outputs:
      names: ${{ steps.find.outputs.names }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # `pulumi stack init` writes Pulumi.NAME.yaml, so the examples in stacks/ that nobody has made are left out.
      - id: find
        run: |
          names=$(git ls-files ':(glob)Pulumi.*.yaml' | jq -Rnc '[inputs | capture("^Pulumi\\.(?<name>[-\\w.]+)\\.yaml$").name]')
          echo "names=$names" >>"$GITHUB_OUTPUT"

  # Runs the pull request's code with credentials, so it waits for the reviewers of its environment.
  preview:
    name: Preview ${{ matrix.stack }}
    needs: stacks
    if: needs.stacks.outputs.names != '[]'
    strategy:
      fail-fast: false
      matrix:
        stack: ${{ fromJSON(needs.stacks.outputs.names) }}
    environment: preview-${{ matrix.stack }}
    runs-on: ${{ vars.PREVIEW_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: pulumi/actions@v6
      - run: npm ci --ignore-scripts && node tools/compile.js
      - if: vars.AWS_ROLE_ARN != ''
        uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.AWS_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - name: Review
        env:
          STACK: ${{ matrix.stack }}
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
          OS_AUTH_URL: ${{ vars.OS_AUTH_URL }}
          OS_CACERT: ${{ vars.OS_CACERT }}
          OS_REGION_NAME: ${{ vars.OS_REGION_NAME }}
          OS_APPLICATION_CREDENTIAL_ID: ${{ secrets.OS_APPLICATION_CREDENTIAL_ID }}
          OS_APPLICATION_CREDENTIAL_SECRET: ${{ secrets.OS_APPLICATION_CREDENTIAL_SECRET }}
        run: |
          status=0
          node dist/components/cli/main.js review --stack "$STACK" --fail-on-destructive >review.md || status=$?
          echo "$status" >review.status
          cat review.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: review-${{ matrix.stack }}
          path: |
            review.md
            review.status
          overwrite: true
          retention-days: 30

  # Holds the token that can comment, so it checks out and runs none of the pull request's code.
  comment:
    name: Review ${{ matrix.stack }}
    needs: [stacks, preview]
    if: ${{ !cancelled() && needs.preview.result != 'skipped' }}
    strategy:
      fail-fast: false
      matrix:
        stack: ${{ fromJSON(needs.stacks.outputs.names) }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        continue-on-error: true
        with:
          name: review-${{ matrix.stack }}
      - uses: actions/github-script@v8
        env:
          STACK: ${{ matrix.stack }}
        with:
          script: |
            const { existsSync, readFileSync } = require("node:fs");
            const read = (file) => (existsSync(file) ? readFileSync(file, "utf8").trim() : "");
            const stack = process.env.STACK;
            const { number, head } = context.payload.pull_request;
            const issue = { ...context.repo, issue_number: number };

            const { data: pull } = await github.rest.pulls.get({ ...context.repo, pull_number: number });
            if (pull.head.sha !== head.sha) return core.setFailed("A later commit has taken the place of this one.");

            const marker = `<!-- pulumi-kubeadm review of ${stack} -->`;
            const run = `${context.serverUrl}/${context.repo.owner}/${context.repo.repo}/actions/runs/${context.runId}`;
            const review = read("review.md") || `### \`${stack}\`: not previewed\n\nThe job was rejected, or it failed.`;
            const body = `${marker}\n${review}\n\nFor ${head.sha}, from [this run](${run}).`;
            const comments = await github.paginate(github.rest.issues.listComments, { ...issue, per_page: 100 });
            const own = comments.find((it) => it.user?.login === "github-actions[bot]" && it.body.startsWith(marker));
            if (own) await github.rest.issues.updateComment({ ...context.repo, comment_id: own.id, body });
            else await github.rest.issues.createComment({ ...issue, body });

            const status = read("review.status");
            if (status !== "0" && status !== "3") core.setFailed(`${stack} has no finished preview.`);
            if (status === "3" && !pull.labels.some(({ name }) => name === "allow-destructive")) {
              core.setFailed(`${stack} would lose machines or data. Add the label allow-destructive, and re-run this job.`);
            }
