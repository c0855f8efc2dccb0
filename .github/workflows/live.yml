# The real provider and the real LocalStack, started as the README says.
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
    steps:
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
        with: {persist-credentials: false}
      - uses: actions/setup-go@40f1582b2485089dde7abd97c1529aa768e1baff # v5.6.0
        with: {go-version-file: go.mod}
      - uses: mamba-org/setup-micromamba@add3a49764cedee8ee24e82dfde87f5bc2914462 # v2.0.7
      - uses: ./.github/actions/provider-files
      - run: sudo apt-get update && bash .ci/tools >> "$GITHUB_PATH"
      - run: |
          cp .github/Pulumi.kind.yaml .
          make build
          bin/awslab up --cluster kind
      - run: |
          exports=$(bin/awslab env)
          eval "$exports"
          pulumi preview --expect-no-changes --non-interactive
          make test-live
      - if: failure()
        run: bin/awslab status
