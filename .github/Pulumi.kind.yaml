# The lab of the live workflow, on the cluster of kind.yaml.
config:
  awslab:kubeContext: kind-awslab
  # The real provider logs a resource's errors only with debug.
  awslab:provider: {poll: 30s, debug: true}
  awslab:localstack:
    dockerSidecar: true
    networkPolicy: true
    ingress: {port: 4566, nodePort: 30566}
encryptionsalt: v1:N6awP+LWWtY=:v1:VAPTCVm6va2givEc:zBiLV2nX59SCz7RCHXPJswOANM3yLg==
