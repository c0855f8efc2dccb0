namespace: default
resources:
  - ../../base
patches:
  # A lab's data is not worth keeping.
  - target: {kind: Workload}
    patch: |
      - {op: add, path: /spec/deletionPolicy, value: Delete}
