name: release
on:
  push:
    tags: ["v*"]
permissions: {}
jobs:
  archives:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
      packages: write
    steps:
      # The release notes list the commits since the last tag.
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
        with: {persist-credentials: false, fetch-depth: 0}
      # A release is not built from a cache that other runs have written.
      - uses: actions/setup-go@40f1582b2485089dde7abd97c1529aa768e1baff # v5.6.0
        with: {go-version-file: go.mod, cache: false}
      - uses: mamba-org/setup-micromamba@add3a49764cedee8ee24e82dfde87f5bc2914462 # v2.0.7
      - run: micromamba create --yes --quiet --prefix "$RUNNER_TEMP/tools" --channel conda-forge --override-channels goreleaser=2.11.2
      # A registry takes only lower case in a name.
      - run: KO_DOCKER_REPO=ghcr.io/${GITHUB_REPOSITORY,,}-gateway "$RUNNER_TEMP/tools/bin/goreleaser" release --clean --parallelism 1 --timeout 80m
        env:
          GITHUB_TOKEN: ${{ github.token }}
