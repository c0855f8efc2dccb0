# A lab: AWS is LocalStack, inside the cluster. Every key is optional, and
# docs/configuration.md lists them.
config:
  awslab:region: us-east-1
# This salt keeps Pulumi from rewriting the file. A lab takes its secrets from
# the environment, and awslab refuses one that is encrypted here.
encryptionsalt: v1:N6awP+LWWtY=:v1:VAPTCVm6va2givEc:zBiLV2nX59SCz7RCHXPJswOANM3yLg==
