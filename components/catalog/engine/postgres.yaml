summary: An encrypted, private PostgreSQL instance with seven days of backups.
kind: database
service: rds
resources: [instances, subnetgroups]
network: true
secret: true
job: true
maxName: 63
holdsData: true
images: {"15": "docker.io/library/postgres:15.18", "16": "docker.io/library/postgres:16.14"}
write: [rds-db:connect]
options:
  storageGB:
    description: The size of its gp3 volume. It can only grow, by 10% or more at a time.
    type: integer
    default: 20
    minimum: 20
    maximum: 1000
    x-kubernetes-validations:
      - {rule: self >= oldSelf, message: RDS cannot shrink a volume; keep the size or raise it}
      - {rule: self <= oldSelf || self * 10 >= oldSelf * 11, message: RDS grows a volume only by 10% or more; raise it further}
  size: {type: string, default: small, enum: [small, medium, large], description: "db.t3.medium, db.m5.large or db.m5.2xlarge."}
  version:
    description: The major version, in quotes.
    type: string
    default: "16"
    enum: ["15", "16"]
    x-kubernetes-validations: [{rule: self >= oldSelf, message: RDS cannot go back to an older version}]
  highAvailability: {type: boolean, default: false, description: Keeps a standby in another zone.}
  passwordGeneration: {type: integer, minimum: 1, maximum: 1000000, description: Raise it to get a new password.}
rules:
  - rule: '!has(oldSelf.passwordGeneration) || (has(self.passwordGeneration) && self.passwordGeneration >= oldSelf.passwordGeneration)'
    message: passwordGeneration cannot go back, since that would bring an old password back; keep it or raise it
observed: {id: known-after-creation, address: known-after-creation, resourceId: db-KNOWNAFTERCREATION}
echoed: [passwordWoVersion]
provisioner:
  - resources: ["arn:{partition}:rds:*:{account}:db:{prefix}-*", "arn:{partition}:rds:*:{account}:subgrp:{prefix}-*",
      "arn:{partition}:rds:*:{account}:snapshot:{prefix}-*", "arn:{partition}:rds:*:{account}:og:default*", "arn:{partition}:rds:*:{account}:pg:default*"]
    actions: [rds:CreateDBInstance, rds:ModifyDBInstance, rds:DeleteDBInstance, rds:CreateDBSnapshot, rds:CreateDBSubnetGroup, rds:ModifyDBSubnetGroup,
      rds:DeleteDBSubnetGroup, rds:DescribeDBSubnetGroups, rds:ListTagsForResource, rds:AddTagsToResource, rds:RemoveTagsFromResource]
  # The provider finds an instance by a filter, which no name can limit.
  - resources: ["arn:{partition}:rds:*:{account}:db:*"]
    actions: [rds:DescribeDBInstances]
template: |
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- $host := .host | default $seen.address | default "" }}
  {{- $id := ternary (print "db-" (trunc -16 .name | upper)) $seen.resourceId .engine.serverOnly }}
  {{- $iam := dig "iamAuthentication" true .spec }}
  {{- /* A login's ARN has neither the database's name nor its tags, so only its user can tie it to a stack. */}}
  {{- $user := print "app_" (replace "-" "_" .prefix) }}
  {{- $logins := printf "arn:%s:rds-db:%s:%s:dbuser:%v/" .partition .region .account $id }}
  {{- /* No system trusts RDS's authorities, so without them a client can only encrypt. */}}
  {{- $mode := ternary "require" "verify-full" (empty .ca) }}
  arns: [{{ if and $iam $id }}{{ toJson (print $logins $user) }}, {{ toJson (print $logins "app") }}{{ end }}]
  env:
    DB_HOST: {{ toJson $host }}
    DB_PORT: "5432"
    DB_NAME: app
    DB_SECRET: {{ toJson .secretName }}
    DB_SSLMODE: {{ $mode }}
    {{- if .ca }}
    DB_CA_FILE: {{ toJson .caFile }}
    {{- end }}
    {{- if $iam }}
    DB_IAM_USER: {{ toJson $user }}
    {{- end }}
  endpoint: {{ toJson $host }}
  {{- $appPassword := ternary .password (print .password ":app" | sha256sum | trunc 40) .outline }}
  secret:
    host: {{ toJson $host }}
    port: "5432"
    database: app
    username: postgres
    password: {{ toJson .password }}
    app-password: {{ toJson $appPassword }}
    ca.crt: {{ toJson .ca }}
    {{- if $host }}
    {{- $address := print "@" $host ":5432/app?sslmode=" $mode (ternary "" (print "&sslrootcert=" .caFile) (empty .ca)) }}
    url: {{ print "postgresql://app:" $appPassword $address | toJson }}
    master-url: {{ print "postgresql://postgres:" (include "inURL" .password) $address | toJson }}
    {{- end }}
  {{- $has := int ($seen.allocatedStorage | default 0) }}
  {{- $wants := int .spec.storageGB }}
  {{- /* Someone may have let RDS grow the volume by itself. */}}
  {{- if $seen.maxAllocatedStorage }}{{ $wants = max $wants $has | int }}{{ end }}
  {{- $major := splitList "." ($seen.engineVersionActual | default $seen.engineVersion | default "0") | first }}
  {{- if and $has (ne $has $wants) (lt (mul $wants 10) (mul $has 11)) }}
  {{- /* The next value must also be one that the schema admits. */}}
  {{- $next := ternary $has (div (add (mul (max $has $wants) 11) 9) 10) (ge (mul $has 10) (mul $wants 11)) }}
  conflict: the database has {{ $has }} GB, and RDS cannot make that {{ $wants }}; {{ if gt $next 1000 }}remove this from the manifest, then add it back with storageGB {{ $has }}{{ else }}set storageGB to {{ $next }}{{ end }}
  {{- else if gt (int $major) (int .spec.version) }}
  conflict: the database has version {{ int $major }}, and RDS cannot go back; set version to "{{ int $major }}"
  {{- else }}
  conflict: ""
  {{- end }}
  protected: {{ toJson ($seen.deletionProtection | default false) }}
  {{- $tags := .tags }}
  {{- with .passwordGeneration }}{{ $tags = merge (dict "password-generation" (print .)) $tags }}{{ end }}
  {{- /*
  A provider that has just started, or has just found the database, takes the Secret's password for the database's, and sends none.
  A new passwordWoVersion makes it send the password in any case, and the status shows that version once RDS has taken it.
  */}}
  {{- $version := add .passwordGeneration (ternary 1 0 .adopted) }}
  pending: {{ ne (int $seen.passwordWoVersion) (int $version) }}
  parts:
    {{- if .subnets }}
    subnets:
      kind: SubnetGroup
      externalName: {{ toJson .name }}
      forProvider: {subnetIds: {{ toJson .subnets }}, tags: {{ toJson .tags }}}
    {{- end }}
    main:
      kind: Instance
      needs: {{ ternary "secret" "secret subnets" (empty .subnets) }}
      # By its identifier, the provider finds a database that it was creating when it restarted, or one that was retained.
      externalName: {{ toJson .name }}
      forProvider:
        identifier: {{ toJson .name }}
        engine: postgres
        engineVersion: {{ toJson .spec.version }}
        allowMajorVersionUpgrade: true
        autoMinorVersionUpgrade: true
        applyImmediately: true
        instanceClass: {{ get (dict "small" "db.t3.medium" "medium" "db.m5.large" "large" "db.m5.2xlarge") .spec.size }}
        allocatedStorage: {{ $wants }}
        storageType: gp3
        {{- /* RDS refuses these below 400 GB. From there on, the provider would send the smaller volume's. */}}
        {{- if ge $wants 400 }}
        iops: 12000
        storageThroughput: 500
        {{- end }}
        storageEncrypted: true
        multiAz: {{ .spec.highAvailability }}
        publiclyAccessible: false
        backupRetentionPeriod: 7
        copyTagsToSnapshot: true
        deletionProtection: {{ not .delete }}
        skipFinalSnapshot: false
        finalSnapshotIdentifier: {{ toJson (dig "spec" "forProvider" "finalSnapshotIdentifier" (print .name "-final-" .unique) .observed) }}
        iamDatabaseAuthenticationEnabled: {{ $iam }}
        dbName: app
        username: postgres
        passwordSecretRef: {name: {{ toJson .secretName }}, key: password}
        {{- with $version }}
        passwordWoSecretRef: {name: {{ toJson $.secretName }}, key: password}
        passwordWoVersion: {{ . }}
        {{- end }}
        tags: {{ toJson $tags }}
        {{- if .subnets }}
        dbSubnetGroupName: {{ toJson .name }}
        vpcSecurityGroupIds: {{ toJson .securityGroups }}
        {{- end }}
  {{- $image := get .engine.images .spec.version }}
  {{- $scripted := dict "spec" .spec "lab" .lab "iamUser" (ternary $user "" $iam) "extensions" .engine.extensions }}
  job:
    image: {{ toJson $image }}
    script: {{ include "postgresUsers" $scripted | toJson }}
    # A database that RDS has made anew has another ID, and needs its users again.
    for: {{ ternary "" $id .lab | toJson }}
    env:
      PGHOST: {{ toJson $host }}
      PGDATABASE: app
      PGUSER: postgres
      PGCONNECT_TIMEOUT: "3"
      PGSSLMODE: {{ $mode }}
      PGSSLROOTCERT: /tmp/ca.crt
    fromSecret: {PGPASSWORD: password, APP_PASSWORD: app-password{{ if .ca }}, CA: ca.crt{{ end }}}
  {{- if .host }}
  server:
    image: {{ toJson $image }}
    port: 5432
    storage: {{ $wants }}Gi
    script: {{ include "postgresServer" $scripted | toJson }}
    {{- $pod := dig "server" "spec" "template" "spec" dict .parts }}
    {{- if and (eq .spec.version "16") (or $pod.initContainers (contains "PGDATA=/data/15 " (toJson $pod.containers))) }}
    before:
      image: {{ toJson (get .engine.images "15") }}
      script: {{ include "postgresDump" $scripted | toJson }}
    {{- end }}
  {{- end }}
