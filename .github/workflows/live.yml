# The real provider and the real LocalStack, after a bare `pulumi up`.
name: live
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
concurrency:
  group: live-${{ github.ref }}
  cancel-in-progress: true
jobs:
  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    env:
      AWSLAB_STACK: kind
      PULUMI_STACK: organization/awslab/kind
      PULUMI_CONFIG_PASSPHRASE: awslab
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - uses: mamba-org/setup-micromamba@v2
      - uses: pulumi/actions@v6
      - uses: ./.github/actions/provider-files
      - run: sudo apt-get update && bash .ci/tools >> "$GITHUB_PATH"
      - uses: helm/kind-action@v1
        with: {cluster_name: awslab, config: .github/kind.yaml, version: v0.33.0}
      - run: |
          cp .github/Pulumi.kind.yaml .
          pulumi login --local
          pulumi stack init kind
          pulumi up --yes --non-interactive
          pulumi preview --expect-no-changes --non-interactive
      - run: go test -tags live -count=1 -timeout 45m -v ./tests
      - if: failure()
        run: go run ./cmd/awslab status
