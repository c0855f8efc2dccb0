summary: ElastiCache Redis, encrypted at rest and in transit.
kind: cache
service: elasticache
resources: [replicationgroups, subnetgroups]
network: true
secret: true
maxName: 40
images: {valkey: "docker.io/valkey/valkey:9.1.0"}
write: [elasticache:DescribeReplicationGroups]
options:
  size: {type: string, default: small, enum: [small, medium, large], description: "cache.t4g.small, cache.m7g.large or cache.m7g.2xlarge."}
  highAvailability: {type: boolean, default: false, description: Keeps a replica in another zone.}
  passwordGeneration: {type: integer, minimum: 1, maximum: 1000000, description: Raise it to get a new password.}
rules:
  - rule: '!has(oldSelf.passwordGeneration) || (has(self.passwordGeneration) && self.passwordGeneration >= oldSelf.passwordGeneration)'
    message: passwordGeneration cannot go back, since that would bring an old password back; keep it or raise it
observed: {id: known-after-creation, primaryEndpointAddress: known-after-creation}
echoed: [authTokenUpdateStrategy]
provisioner:
  - resources: ["arn:{partition}:elasticache:*:{account}:replicationgroup:{prefix}-*", "arn:{partition}:elasticache:*:{account}:cluster:{prefix}-*",
      "arn:{partition}:elasticache:*:{account}:subnetgroup:{prefix}-*", "arn:{partition}:elasticache:*:{account}:snapshot:{prefix}-*",
      "arn:{partition}:elasticache:*:{account}:parametergroup:*"]
    actions: [elasticache:CreateReplicationGroup, elasticache:ModifyReplicationGroup, elasticache:DeleteReplicationGroup,
      elasticache:DescribeReplicationGroups, elasticache:IncreaseReplicaCount, elasticache:DecreaseReplicaCount,
      elasticache:CreateCacheSubnetGroup, elasticache:ModifyCacheSubnetGroup, elasticache:DeleteCacheSubnetGroup, elasticache:DescribeCacheSubnetGroups,
      elasticache:CreateSnapshot, elasticache:ListTagsForResource, elasticache:AddTagsToResource, elasticache:RemoveTagsFromResource]
  # After a change of replicas, the provider finds a group's members by listing every cluster.
  - resources: ["arn:{partition}:elasticache:*:{account}:cluster:*"]
    actions: [elasticache:DescribeCacheClusters]
template: |
  {{- $host := .host | default (dig "status" "atProvider" "primaryEndpointAddress" "" .observed) }}
  arns: [{{ toJson (printf "arn:%s:elasticache:%s:%s:replicationgroup:%s" .partition .region .account .name) }}]
  env:
    CACHE_HOST: {{ toJson $host }}
    CACHE_PORT: "6379"
    CACHE_SECRET: {{ toJson .secretName }}
    CACHE_TLS: "true"
    {{- /* ElastiCache has a certificate that every system trusts. */}}
    {{- if .ca }}
    CACHE_CA_FILE: {{ toJson .caFile }}
    {{- end }}
  endpoint: {{ toJson $host }}
  secret:
    host: {{ toJson $host }}
    port: "6379"
    password: {{ toJson .password }}
    ca.crt: {{ toJson .ca }}
    {{- if $host }}
    url: {{ print "rediss://default:" (include "inURL" .password) "@" $host ":6379" | toJson }}
    {{- end }}
  {{- $tags := .tags }}
  {{- with .passwordGeneration }}{{ $tags = merge (dict "password-generation" (print .)) $tags }}{{ end }}
  {{- /*
  ElastiCache takes a new token beside the old one first (ROTATE), and drops the old one in a second step (SET).
  Each new strategy makes the provider send the token, even if it has restarted and takes that for the cache's.
  The status shows a strategy once its step has worked. A provider that has yet to see the cache would take any as done.
  */}}
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- $was := dig "spec" "forProvider" dict .observed }}
  {{- $strategy := "" }}
  {{- if and (or .passwordGeneration .adopted) $seen.id }}
    {{- $begun := eq (dig "tags" "password-generation" "0" $was) (print .passwordGeneration) }}
    {{- $step := ternary (toString $was.authTokenUpdateStrategy) "" $begun }}
    {{- $done := eq $step (toString $seen.authTokenUpdateStrategy) }}
    {{- $strategy = ternary "SET" "ROTATE" (or (eq $step "SET") (and (eq $step "ROTATE") $done)) }}
  pending: {{ not (and (eq $step "SET") $done) }}
  {{- end }}
  parts:
    {{- if .subnets }}
    subnets:
      kind: SubnetGroup
      externalName: {{ toJson .name }}
      forProvider: {subnetIds: {{ toJson .subnets }}, tags: {{ toJson .tags }}}
    {{- end }}
    main:
      kind: ReplicationGroup
      needs: {{ ternary "secret" "secret subnets" (empty .subnets) }}
      externalName: {{ toJson .name }}
      forProvider:
        description: {{ toJson .name }}
        engine: redis
        engineVersion: "7.1"
        nodeType: {{ get (dict "small" "cache.t4g.small" "medium" "cache.m7g.large" "large" "cache.m7g.2xlarge") .spec.size }}
        numCacheClusters: {{ ternary 2 1 .spec.highAvailability }}
        automaticFailoverEnabled: {{ .spec.highAvailability }}
        multiAzEnabled: {{ .spec.highAvailability }}
        applyImmediately: true
        atRestEncryptionEnabled: "true"
        transitEncryptionEnabled: true
        authTokenSecretRef: {name: {{ toJson .secretName }}, key: password}
        {{- with $strategy }}
        authTokenUpdateStrategy: {{ . }}
        {{- end }}
        snapshotRetentionLimit: 7
        finalSnapshotIdentifier: {{ toJson (dig "spec" "forProvider" "finalSnapshotIdentifier" (print .name "-final-" .unique) .observed) }}
        tags: {{ toJson $tags }}
        {{- if .subnets }}
        subnetGroupName: {{ toJson .name }}
        securityGroupIds: {{ toJson .securityGroups }}
        {{- end }}
  {{- if .host }}
  server:
    image: {{ toJson .engine.images.valkey }}
    port: 6379
    storage: 1Gi
    script: |
      printf 'requirepass "%s"\n' "$PASSWORD" >/tmp/valkey.conf
      {{ template "writeCertificate" }}
      exec valkey-server /tmp/valkey.conf --dir /data --appendonly yes --maxmemory 256mb --maxmemory-policy volatile-lru \
        --port 0 --tls-port 6379 --tls-cert-file /tmp/tls.crt --tls-key-file /tmp/tls.key --tls-auth-clients no
  {{- end }}
