version: 2
project_name: awslab
builds:
  - id: awslab
    main: ./cmd/awslab
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    tags: [kustomize_disable_go_plugin_support]
    flags:
      - -trimpath
      - -gcflags=all=-dwarf=false
      # Pulumi's Kubernetes SDK is a very large body of generated code that runs once, so it is not optimised.
      - -gcflags=github.com/pulumi/pulumi-kubernetes/sdk/v4/...=-dwarf=false -N -l
    ldflags: ["-s -w -X k8s-lab.local/awslab/internal/cli.release={{ .Tag }}"]
archives:
  - formats: [tar.gz]
    files: [LICENSE, README.md, docs/*, examples/**/*]
# The gateway for a lab's pods, which awslab:localstack.gatewayImage names. KO_DOCKER_REPO is its repository.
kos:
  - build: awslab
    main: ./cmd/awslab-gateway
    ldflags: [-s -w]
    platforms: [linux/amd64, linux/arm64]
    tags: ["{{ .Tag }}"]
    bare: true
    sbom: none
checksum:
  name_template: checksums.txt
