# Every pinned image, package and download must be published, before a merge and for as long as it is pinned.
name: pins
on:
  pull_request:
    paths: [internal/versions/**, internal/awsapi/kinds*.go, components/catalog/engine/*.yaml, tests/pins/**]
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  pins:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
        with: {persist-credentials: false}
      - uses: actions/setup-go@40f1582b2485089dde7abd97c1529aa768e1baff # v5.6.0
        with: {go-version-file: go.mod}
      - run: AWSLAB_CHECK_PINS=1 go test -count=1 ./tests/pins
