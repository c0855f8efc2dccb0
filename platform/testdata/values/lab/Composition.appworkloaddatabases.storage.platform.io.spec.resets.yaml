eks/PodIdentityAssociation:
  disableSessionTags: null
  targetRoleArn: null
iam/Policy:
  delayAfterPolicyCreationInMs: null
iam/Role:
  description: null
  forceDetachPolicies: null
  maxSessionDuration: null
  permissionsBoundary: null
rds/Instance:
  allowMajorVersionUpgrade: null
  applyImmediately: null
  autoMinorVersionUpgrade: null
  blueGreenUpdate:
    enabled: null
  copyTagsToSnapshot: null
  customerOwnedIpEnabled: null
  dedicatedLogVolume: null
  deleteAutomatedBackups: null
  deletionProtection: null
  domain: null
  domainAuthSecretArn: null
  domainDnsIps: null
  domainIamRoleName: null
  domainOu: null
  enabledCloudwatchLogsExports: null
  finalSnapshotIdentifier: null
  iamDatabaseAuthenticationEnabled: null
  manageMasterUserPassword: null
  maxAllocatedStorage: null
  monitoringInterval: null
  passwordWoVersion: null
  performanceInsightsEnabled: null
  publiclyAccessible: null
  replicateSourceDb: null
  skipFinalSnapshot: null
  upgradeStorageConfig: null
rds/SubnetGroup:
  description: null
