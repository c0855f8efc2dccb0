resources:
  - role.yaml
  - function.yaml
  - workload.yaml
