namespace: shop
resources:
  - ../../base
patches:
  # The provisioner may touch only names that start with the stack's namePrefix,
  # and makes roles only under its path and with its permissions boundary.
  - target: {kind: Role|Bucket|Function}
    patch: |
      kind: any
      metadata:
        name: any
        annotations: {crossplane.io/external-name: prod-gitops-hello}
  - target: {kind: Role}
    patch: |
      - {op: add, path: /spec/forProvider/permissionsBoundary, value: "arn:aws:iam::012345678901:policy/workload-boundary"}
      - {op: add, path: /spec/forProvider/path, value: /awslab/prod/}
