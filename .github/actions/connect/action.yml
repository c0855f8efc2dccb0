name: Connect
description: Gets Go and Pulumi, assumes a role by OIDC, and adds an EKS cluster as a context of the same name.
inputs:
  role: {description: The role's ARN, required: true}
  region: {description: The cluster's region, required: true}
  cluster: {description: The cluster's name, required: true}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with: {go-version-file: go.mod}
    - uses: pulumi/actions@v6
    - uses: aws-actions/configure-aws-credentials@v4
      with: {role-to-assume: "${{ inputs.role }}", aws-region: "${{ inputs.region }}"}
    - shell: bash
      run: aws eks update-kubeconfig --name "$CLUSTER" --alias "$CLUSTER"
      env:
        CLUSTER: ${{ inputs.cluster }}
