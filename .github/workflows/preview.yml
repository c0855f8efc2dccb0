name: preview
on: pull_request
permissions: {}
# A preview takes no lock. In the deploy's group it would cancel a deploy that is queued.
concurrency:
  group: preview-${{ github.ref }}
  cancel-in-progress: true
jobs:
  # What the change does in AWS. It needs no cluster and no secret, so it also runs for a fork.
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    env:
      STACKS: lab ${{ join(fromJSON(vars.AWSLAB_STACKS || '[]'), ' ') }}
    steps:
      # This is the merge of the pull request, whose first parent is the base.
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
        with: {persist-credentials: false, fetch-depth: 2}
      - uses: actions/setup-go@40f1582b2485089dde7abd97c1529aa768e1baff # v5.6.0
        with: {go-version-file: go.mod}
      - run: go install ./cmd/awslab
      - run: |
          read -ra stacks <<< "$STACKS"
          mkdir "$RUNNER_TEMP/parts"
          for stack in "${stacks[@]}"; do
            awslab plan "examples/gitops/overlays/$stack" --stack "$stack" --base HEAD^ --format markdown \
              --max-size $((45000 / ${#stacks[@]})) > "$RUNNER_TEMP/parts/$stack.aws.md" || failed=1
          done
          cat "$RUNNER_TEMP"/parts/* >> "$GITHUB_STEP_SUMMARY"
          exit "${failed:-0}"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with: {name: plan, path: "${{ runner.temp }}/parts", retention-days: 1, overwrite: true}

  # What the change does to the platform.
  preview:
    # A fork gets no token and no secret.
    if: vars.AWSLAB_STACKS != '' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        stack: ${{ fromJSON(vars.AWSLAB_STACKS) }}
    environment: ${{ matrix.stack }}-preview
    env:
      PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
      PULUMI_STACK: ${{ matrix.stack }}
    steps:
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
        with: {persist-credentials: false}
      - uses: ./.github/actions/connect
        with: {role: "${{ vars.ROLE_ARN }}", region: "${{ vars.REGION }}", cluster: "${{ vars.CLUSTER }}"}
      - run: pulumi preview --diff --non-interactive
      - run: |
          go run ./cmd/awslab preview --stack "$PULUMI_STACK" --format markdown > "$RUNNER_TEMP/$PULUMI_STACK.platform.md"
          cat "$RUNNER_TEMP/$PULUMI_STACK.platform.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with: {name: "preview-${{ matrix.stack }}", path: "${{ runner.temp }}/*.platform.md", retention-days: 1, overwrite: true}

  # The one job that may write. It runs none of the pull request's code.
  comment:
    needs: [plan, preview]
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      pull-requests: write
    env:
      GH_TOKEN: ${{ github.token }}
      ISSUES: repos/${{ github.repository }}/issues
      NUMBER: ${{ github.event.number }}
      RUN: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
      FAILED: ${{ contains(needs.*.result, 'failure') }}
    steps:
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with: {path: parts, merge-multiple: true}
      - name: Keep one comment up to date
        run: |
          shopt -s nullglob
          export MARK='<!-- awslab -->'
          echo "$MARK" > comment.md
          [ "$FAILED" = false ] || printf '**A job failed:** see [the run](%s).\n\n' "$RUN" >> comment.md
          # The plans always fit. The previews share the rest of GitHub's limit.
          room=$((62000 - $(cat /dev/null parts/*.aws.md | wc -c)))
          for part in parts/*.md; do
            if [[ $part == *.platform.md ]]; then
              (( $(wc -c < "$part") <= room )) ||
                printf '%s\nIt is too long for a comment: see [the run](%s).\n' "$(head -1 "$part")" "$RUN" > "$part"
              room=$((room - $(wc -c < "$part")))
            fi
            { cat "$part"; echo; } >> comment.md
          done
          id=$(gh api --paginate "$ISSUES/$NUMBER/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id')
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$ISSUES/comments/${id%%$'\n'*}" --field body=@comment.md
          else
            gh api --silent "$ISSUES/$NUMBER/comments" --field body=@comment.md
          fi
