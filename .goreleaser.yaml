version: 2
project_name: awslab
builds:
  - main: ./cmd/awslab
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags:
      - -trimpath
      - -gcflags=all=-dwarf=false
      # Pulumi's Kubernetes SDK is a very large body of generated code that runs once, so it is not optimised.
      - -gcflags=github.com/pulumi/pulumi-kubernetes/sdk/v4/...=-dwarf=false -N -l
    ldflags: ["-s -w -X k8s-lab.local/awslab/internal/cli.release={{ .Tag }}"]
archives:
  - formats: [tar.gz]
    files: [LICENSE, README.md, docs/*, examples/**/*]
checksum:
  name_template: checksums.txt
