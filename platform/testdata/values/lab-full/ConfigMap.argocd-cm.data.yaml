.application.resourceTrackingMethod: annotation
.resource.customizations: |
  '*.upbound.io/*':
    health.lua: |
      <<components/argocd/health.lua>>
.resource.customizations.health.pkg.crossplane.io_Configuration: |
  <<components/argocd/health.lua>>
.resource.customizations.health.pkg.crossplane.io_Function: |
  <<components/argocd/health.lua>>
.resource.customizations.health.pkg.crossplane.io_Provider: |
  <<components/argocd/health.lua>>
.resource.customizations.health.platform.example.com_PostgresInstance: |
  <<components/argocd/health.lua>>
.resource.customizations.health.platform.io_Workload: |
  <<components/argocd/health.lua>>
.resource.customizations.health.storage.platform.io_AppWorkloadBucket: |
  <<components/argocd/health.lua>>
.resource.customizations.health.storage.platform.io_AppWorkloadCache: |
  <<components/argocd/health.lua>>
.resource.customizations.health.storage.platform.io_AppWorkloadDatabase: |
  <<components/argocd/health.lua>>
.resource.exclusions: |
  <<Argo CD's>>- apiGroups: ['*']
    kinds: [ProviderConfigUsage]
.timeout.reconciliation: 3s
.timeout.reconciliation.jitter: 0s
