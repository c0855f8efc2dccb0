version: 2
project_name: awslab
builds:
  - main: ./cmd/awslab
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    ldflags: ["-s -w -X k8s-lab.local/awslab/internal/cli.release={{ .Tag }}"]
archives:
  - formats: [tar.gz]
    files: [LICENSE, README.md, docs/*, examples/**/*.yaml, examples/**/*.yml]
checksum:
  name_template: checksums.txt
