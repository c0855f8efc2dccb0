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
# AWS ignores case in these names, and a team's list does not.
existingName: '^[a-z][a-z0-9-]*$'
notStored: [applyImmediately, finalSnapshotIdentifier, authTokenUpdateStrategy]
existingArns: ["arn:{partition}:elasticache:*:{account}:replicationgroup:{name}", "arn:{partition}:elasticache:*:{account}:cluster:{name}-00?"]
template: |
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- $was := dig "spec" "forProvider" dict .observed }}
  {{- /* A cache that was made elsewhere keeps what its entry does not ask for. */}}
  {{- $keeps := ternary $seen dict .existing }}
  {{- $host := .host | default $seen.primaryEndpointAddress | default "" }}
  {{- $port := int (and (not .host) $keeps.port | default 6379) | toString }}
  arns: [{{ toJson (printf "arn:%s:elasticache:%s:%s:replicationgroup:%s" .partition .region .account .name) }}]
  env:
    CACHE_HOST: {{ toJson $host }}
    CACHE_PORT: {{ toJson $port }}
    CACHE_SECRET: {{ toJson .secretName }}
    CACHE_TLS: "true"
    {{- /* ElastiCache has a certificate that every system trusts. */}}
    {{- if .ca }}
    CACHE_CA_FILE: {{ toJson .caFile }}
    {{- end }}
  endpoint: {{ toJson $host }}
  secret:
    host: {{ toJson $host }}
    port: {{ toJson $port }}
    password: {{ toJson .password }}
    ca.crt: {{ toJson .ca }}
    {{- if $host }}
    url: {{ print "rediss://default:" (include "inURL" .password) "@" $host ":" $port | toJson }}
    {{- end }}

  {{- if .existing }}
  {{- if $seen.clusterEnabled }}
  conflict: the cache is in cluster mode, which the catalog's one address does not suit; copy its data into a new entry
  {{- else if $seen.globalReplicationGroupId }}
  conflict: the cache belongs to a global datastore, which decides its size and version; take it out of that first
  {{- else if eq (toString $seen.atRestEncryptionEnabled) "false" }}
  conflict: the cache is not encrypted at rest, and ElastiCache cannot change that; copy its data into a new entry
  {{- else if or (eq (toString $seen.transitEncryptionEnabled) "false") (eq (toString $seen.transitEncryptionMode) "preferred") }}
  conflict: the cache takes connections without TLS; move its clients to TLS, and set its transit encryption mode to required
  {{- else if $seen.userGroupIds }}
  conflict: the cache's clients log in through a user group, and it cannot also have a password; remove the group from it first
  {{- else }}
  conflict: ""
  {{- end }}
  {{- if .adopted }}
  replaces: {password: "its AUTH token, or its having none, so that no client could log in as it does now"}
  {{- end }}
  {{- end }}

  {{- /*
  ElastiCache takes a new token beside the old one first (ROTATE), and drops the old one in a second step (SET).
  Each new strategy makes the provider send the token, even if it has restarted and takes that for the cache's.
  The status shows a strategy once its step has worked. A provider that has yet to see the cache would take any as done.
  A new cache needs no step. Until it is seen, its tag keeps the generation of the token that it is being made with.
  */}}
  {{- $had := dig "tags" "password-generation" "0" $was | int }}
  {{- $generation := ternary $had .passwordGeneration (and (not (empty $was)) (not $seen.id)) }}
  {{- $tags := .tags }}
  {{- with $generation }}{{ $tags = merge (dict "password-generation" (print .)) $tags }}{{ end }}
  {{- $step := ternary ($was.authTokenUpdateStrategy | default "") "" (eq $had $generation) }}
  {{- $strategy := "" }}
  {{- if and $seen.id (or .adopted $step (ne $had $generation)) }}
    {{- $done := eq $step (toString $seen.authTokenUpdateStrategy) }}
    {{- $strategy = ternary "SET" "ROTATE" (or (eq $step "SET") (and (eq $step "ROTATE") $done)) }}
  pending: {{ not (and (eq $step "SET") $done) }}
  {{- end }}

  {{- $nodeType := get (dict "small" "cache.t4g.small" "medium" "cache.m7g.large" "large" "cache.m7g.2xlarge") .spec.size }}
  {{- if not .given.size }}{{ $nodeType = $keeps.nodeType | default $nodeType }}{{ end }}
  {{- $replicas := ternary dict $keeps (hasKey .given "highAvailability") }}
  {{- $standby := .spec.highAvailability }}
  {{- $mayMake := and (not $seen.id) (eq .whenGone "StartEmpty") }}
  {{- $ownSubnets := and .subnets (or (not .existing) $mayMake (eq (toString $seen.subnetGroupName) .ownName)) }}
  parts:
    {{- if $ownSubnets }}
    subnets:
      kind: SubnetGroup
      externalName: {{ toJson .ownName }}
      # It is made before an existing cache has been looked for, and goes again if that is in another group.
      early: true
      disposable: {{ and .existing (not $seen.id) }}
      forProvider: {subnetIds: {{ toJson .subnets }}, tags: {{ toJson .tags }}}
    {{- end }}
    main:
      kind: ReplicationGroup
      needs: {{ ternary "secret" "secret subnets" (empty $ownSubnets) }}
      externalName: {{ lower .name | toJson }}
      # To read a cache, the provider waits for the end of its snapshot, and gives up after three minutes.
      harmless: {{ print ":replicationgroup:" (lower .name) ") create: context deadline exceeded" | toJson }}
      forProvider:
        description: {{ toJson ($keeps.description | default .name) }}
        engine: {{ toJson ($keeps.engine | default "redis") }}
        engineVersion: {{ toJson ($keeps.engineVersion | default "7.1") }}
        nodeType: {{ toJson $nodeType }}
        numCacheClusters: {{ ternary (max 2 $keeps.numCacheClusters) (max 1 $replicas.numCacheClusters) $standby }}
        automaticFailoverEnabled: {{ dig "automaticFailoverEnabled" $standby $replicas }}
        multiAzEnabled: {{ dig "multiAzEnabled" $standby $replicas }}
        applyImmediately: true
        atRestEncryptionEnabled: "true"
        transitEncryptionEnabled: true
        {{- /* The provider would replace a cache whose key or port the spec leaves out. */}}
        {{- with $keeps.kmsKeyId }}
        kmsKeyId: {{ toJson . }}
        {{- end }}
        {{- with $keeps.port }}
        port: {{ int . }}
        {{- end }}
        authTokenSecretRef: {name: {{ toJson .secretName }}, key: password}
        {{- with $strategy }}
        authTokenUpdateStrategy: {{ . }}
        {{- end }}
        snapshotRetentionLimit: {{ max 7 $keeps.snapshotRetentionLimit }}
        finalSnapshotIdentifier: {{ toJson ($was.finalSnapshotIdentifier | default (print .ownName "-final-" .unique)) }}
        tags: {{ toJson $tags }}
        {{- if $ownSubnets }}
        subnetGroupName: {{ toJson .ownName }}
        securityGroupIds: {{ toJson .securityGroups }}
        {{- else if $keeps.subnetGroupName }}
        subnetGroupName: {{ toJson $keeps.subnetGroupName }}
        securityGroupIds: {{ toJson ($keeps.securityGroupIds | default list) }}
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
