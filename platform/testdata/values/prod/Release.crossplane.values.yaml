args:
- --circuit-breaker-burst=1000
- --circuit-breaker-refill-rate=5
awslabOwner:
  k8s-lab.local/stack: awslab/prod
  k8s-lab.local/stack-id: random
customLabels:
  k8s-lab.local/part: crossplane
deploymentStrategy: RollingUpdate
leaderElection: true
metrics:
  enabled: true
provider:
  defaultActivations:
  - none.k8s-lab.local
rbacManager:
  leaderElection: false
replicas: 2
resourcesCrossplane:
  limits:
    cpu: 500m
    memory: 1Gi
  requests:
    cpu: 100m
    memory: 1Gi
resourcesRBACManager:
  limits:
    cpu: 500m
    memory: 256Mi
  requests:
    cpu: 50m
    memory: 256Mi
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
topologySpreadConstraints:
- labelSelector:
    matchLabels:
      app: crossplane
  maxSkew: 1
  topologyKey: kubernetes.io/hostname
  whenUnsatisfiable: ScheduleAnyway
