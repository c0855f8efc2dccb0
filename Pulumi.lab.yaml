# A lab: AWS is LocalStack, inside the cluster. Every key is optional, and
# docs/configuration.md lists them.
config:
  awslab:region: us-east-1
# This salt is for the public passphrase "awslab". Before you commit a secret,
# run `pulumi stack change-secrets-provider passphrase`.
encryptionsalt: v1:N6awP+LWWtY=:v1:VAPTCVm6va2givEc:zBiLV2nX59SCz7RCHXPJswOANM3yLg==
