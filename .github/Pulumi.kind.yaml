# The lab of the live workflow, on the cluster of kind.yaml.
config:
  awslab:kubeContext: kind-awslab
  awslab:provider: {poll: 30s}
  awslab:localstack:
    dockerSidecar: true
    networkPolicy: true
    ingress: {port: 4566, nodePort: 30566}
encryptionsalt: v1:N6awP+LWWtY=:v1:VAPTCVm6va2givEc:zBiLV2nX59SCz7RCHXPJswOANM3yLg==
