args:
- --circuit-breaker-burst=1000
- --circuit-breaker-refill-rate=5
awslabOwner:
  k8s-lab.local/stack: awslab/staging
  k8s-lab.local/stack-id: random
customLabels:
  k8s-lab.local/part: crossplane
deploymentStrategy: Recreate
leaderElection: false
metrics:
  enabled: true
provider:
  defaultActivations:
  - none.k8s-lab.local
rbacManager:
  leaderElection: false
replicas: 1
resourcesCrossplane:
  limits:
    cpu: 500m
    memory: 1Gi
  requests:
    cpu: 100m
    memory: 256Mi
resourcesRBACManager:
  limits:
    cpu: 500m
    memory: 512Mi
  requests:
    cpu: 10m
    memory: 64Mi
securityContextCrossplane:
  allowPrivilegeEscalation: false
  capabilities:
    drop:
    - ALL
  readOnlyRootFilesystem: true
  runAsGroup: 65532
  runAsNonRoot: true
  runAsUser: 65532
  seccompProfile:
    type: RuntimeDefault
securityContextRBACManager:
  allowPrivilegeEscalation: false
  capabilities:
    drop:
    - ALL
  readOnlyRootFilesystem: true
  runAsGroup: 65532
  runAsNonRoot: true
  runAsUser: 65532
  seccompProfile:
    type: RuntimeDefault
