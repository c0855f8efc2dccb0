summary: An encrypted, private PostgreSQL instance with seven days of backups.
kind: database
service: rds
resources: [instances, subnetgroups]
network: true
secret: true
job: true
maxName: 63
holdsData: true
images:
  "15": docker.io/library/postgres:15.18
  "16": docker.io/library/postgres:16.14
  "17": docker.io/library/postgres:17.10
  "18": docker.io/library/postgres:18.4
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
  maxStorageGB:
    description: RDS grows the volume by itself, up to this size.
    type: integer
    minimum: 22
    maximum: 1000
  size: {type: string, default: small, enum: [small, medium, large], description: "db.t3.medium, db.m5.large or db.m5.2xlarge."}
  version:
    description: The major version from 15 to 18, in quotes, or the least minor version, such as "17.4".
    type: string
    default: "16"
    maxLength: 5
    x-kubernetes-validations:
      - rule: self.matches('^1[5-8]([.][1-9][0-9]?)?$')
        message: write a version from "15" to "18", or one of their minor versions, such as "17.4"
  highAvailability: {type: boolean, default: false, description: Keeps a standby in another zone.}
  passwordGeneration: {type: integer, minimum: 1, maximum: 1000000, description: Raise it to get a new password.}
  restoreFrom:
    description: The name or ARN of a snapshot to make it from, while it does not exist.
    type: string
    maxLength: 400
    pattern: '^[A-Za-z][A-Za-z0-9:/._-]*$'
rules:
  - rule: '!has(self.maxStorageGB) || !has(self.storageGB) || self.maxStorageGB * 10 >= self.storageGB * 11'
    message: RDS needs maxStorageGB to be at least 10% above storageGB; raise it, or remove it
  - rule: '!has(oldSelf.passwordGeneration) || (has(self.passwordGeneration) && self.passwordGeneration >= oldSelf.passwordGeneration)'
    message: passwordGeneration cannot go back, since that would bring an old password back; keep it or raise it
observed: {id: known-after-creation, address: known-after-creation, resourceId: db-KNOWNAFTERCREATION}
echoed: [passwordWoVersion]
provisioner:
  - resources: ["arn:{partition}:rds:*:{account}:db:{prefix}-*", "arn:{partition}:rds:*:{account}:subgrp:{prefix}-*",
      "arn:{partition}:rds:*:{account}:snapshot:{prefix}-*", "arn:{partition}:rds:*:{account}:snapshot:rds:{prefix}-*",
      "arn:{partition}:rds:*:{account}:og:default*", "arn:{partition}:rds:*:{account}:pg:default*"]
    actions: [rds:CreateDBInstance, rds:ModifyDBInstance, rds:DeleteDBInstance, rds:CreateDBSnapshot, rds:CreateDBSubnetGroup, rds:ModifyDBSubnetGroup,
      rds:DeleteDBSubnetGroup, rds:DescribeDBSubnetGroups, rds:ListTagsForResource, rds:AddTagsToResource, rds:RemoveTagsFromResource,
      rds:RestoreDBInstanceFromDBSnapshot]
  # The provider finds an instance by a filter, which no name can limit.
  - resources: ["arn:{partition}:rds:*:{account}:db:*"]
    actions: [rds:DescribeDBInstances]
# AWS ignores case in these names, and a team's list does not.
existingName: '^[a-z][a-z0-9-]*$'
notStored: [allowMajorVersionUpgrade, applyImmediately, skipFinalSnapshot, finalSnapshotIdentifier, snapshotIdentifier,
  passwordWoVersion, manageMasterUserPassword]
existingArns: ["arn:{partition}:rds:*:{account}:db:{name}", "arn:{partition}:rds:*:{account}:snapshot:{name}",
  "arn:{partition}:rds:*:{account}:snapshot:rds:{name}-????-??-??-??-??"]
template: |
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- $was := dig "spec" "forProvider" dict .observed }}
  {{- /* The status still describes a database that has gone. */}}
  {{- $missing := or (not $seen.id) .gone }}
  {{- $has := ternary dict $seen $missing }}
  {{- /* A database that was made elsewhere keeps what its entry does not ask for. */}}
  {{- $keeps := ternary $seen dict .existing }}

  {{- /* Its master user and its first database cannot change. A lab's server always has the catalog's. */}}
  {{- $names := ternary (dict "username" "postgres" "dbName" "app") $seen (empty $seen.username) }}
  {{- $server := ternary $names (dict "username" "postgres" "dbName" "app") (empty .host) }}
  {{- $master := $server.username }}
  {{- $database := $server.dbName | default "postgres" }}
  {{- /* A database that the catalog did not make may have a role app of its own, whose rights must stay as they are. */}}
  {{- $app := ternary "app" "catalog_app" (regexMatch "-[0-9a-f]{16}$" .name) }}
  {{- $port := int ($server.port | default 5432) | toString }}
  {{- $host := .host | default $seen.address | default "" }}
  {{- $id := ternary (print "db-" (trunc -16 .ownName | upper)) $seen.resourceId .engine.serverOnly }}
  {{- $iam := dig "iamAuthentication" true .spec }}
  {{- /* A login's ARN has neither the database's name nor its tags, so only its user can tie it to a stack. */}}
  {{- $user := print "app_" (replace "-" "_" .prefix) }}
  {{- $logins := printf "arn:%s:rds-db:%s:%s:dbuser:%v/" .partition .region .account $id }}
  {{- /* No system trusts RDS's authorities, so without them a client can only encrypt. */}}
  {{- $mode := ternary "require" "verify-full" (empty .ca) }}
  arns: [{{ if and $iam $id }}{{ toJson (print $logins $user) }}, {{ toJson (print $logins $app) }}{{ end }}]
  env:
    DB_HOST: {{ toJson $host }}
    DB_PORT: {{ toJson $port }}
    DB_NAME: {{ toJson $database }}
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
    port: {{ toJson $port }}
    database: {{ toJson $database }}
    username: {{ toJson $master }}
    password: {{ toJson .password }}
    app-password: {{ toJson $appPassword }}
    ca.crt: {{ toJson .ca }}
    {{- if $host }}
    {{- $address := print "@" $host ":" $port "/" $database "?sslmode=" $mode (ternary "" (print "&sslrootcert=" .caFile) (empty .ca)) }}
    url: {{ print "postgresql://" $app ":" $appPassword $address | toJson }}
    master-url: {{ print "postgresql://" $master ":" (include "inURL" .password) $address | toJson }}
    {{- end }}

  {{- /* A lab has no snapshots, unless someone rehearses a restore on the emulator. */}}
  {{- $restores := and .spec.restoreFrom (or (not .lab) (eq .whenGone "Report")) }}
  {{- if and .gone (eq .whenGone "StartEmpty") }}{{ $restores = false }}{{ end }}
  {{- $snapshot := and $restores $missing .spec.restoreFrom }}
  {{- $foreign := and $snapshot (not (include "mayRestoreSnapshot" .)) }}
  restores: {{ not (empty $restores) }}
  {{- if $seen.id }}
  whenMissing: {{ printf "set restoreFrom to a snapshot that `aws rds describe-db-snapshots --region %s --db-instance-identifier %s` lists" .region .name | toJson }}
  {{- end }}

  {{- $size := int $has.allocatedStorage }}
  {{- $wants := int (.given.storageGB | default $keeps.allocatedStorage | default .spec.storageGB) }}
  {{- $limit := int .spec.maxStorageGB }}
  {{- /* RDS may have grown the volume by itself, also because someone else has let it. */}}
  {{- if or $limit (and $has.maxAllocatedStorage (not $was.maxAllocatedStorage)) }}{{ $wants = max $wants $size | int }}{{ end }}
  {{- $class := get (dict "small" "db.t3.medium" "medium" "db.m5.large" "large" "db.m5.2xlarge") .spec.size }}
  {{- if not .given.size }}{{ $class = $keeps.instanceClass | default $class }}{{ end }}
  {{- $standby := dig "highAvailability" ($keeps.multiAz | default false) .given }}

  {{- $actual := $has.engineVersionActual | default $has.engineVersion | default "" }}
  {{- $version := .given.version | default (and .existing $actual) | default .spec.version }}
  {{- $hasMajor := splitList "." $actual | first | int }}
  {{- $downgrade := gt $hasMajor (splitList "." $version | first | int) }}
  {{- $upgrade := and $actual (gt (include "postgresRank" $version) (include "postgresRank" $actual)) }}

  {{- $conflict := "" }}
  {{- if $foreign }}
    {{- $conflict = printf "restoreFrom is neither a snapshot of this entry nor one that its team may adopt; choose one in this account and region whose name starts with %s-, or have it copied to such a name" .ownName }}
  {{- else if and $has.engine (ne $has.engine "postgres") }}
    {{- $conflict = printf "the database's engine is %s, and not postgres; remove this entry" $has.engine }}
  {{- else if $has.replicateSourceDb }}
    {{- $conflict = printf "the database is a replica of %s, and cannot get users of its own; adopt that one, or promote this one first" $has.replicateSourceDb }}
  {{- else if and $has.engine (not $has.storageEncrypted) }}
    {{- $conflict = "the database is not encrypted, and RDS cannot change that; copy a snapshot of it with a key, and give a new entry that copy as restoreFrom" }}
  {{- else if and $size (ne $size $wants) (lt (mul $wants 10) (mul $size 11)) }}
    {{- /* The next value must also be one that the schema admits. */}}
    {{- $next := ternary $size (div (add (mul (max $size $wants) 11) 9) 10) (ge (mul $size 10) (mul $wants 11)) }}
    {{- $fix := print "set storageGB to " $next }}
    {{- if gt $next 1000 }}{{ $fix = ternary "remove storageGB" (print "remove this from the manifest, then add it back with storageGB " $size) .existing }}{{ end }}
    {{- $conflict = printf "the database has %d GB, and RDS cannot make that %d; %s" $size $wants $fix }}
  {{- else if and $limit (ne $limit $wants) (ne $limit (int $has.maxAllocatedStorage)) (lt (mul $limit 10) (mul $wants 11)) }}
    {{- $conflict = printf "the database has %d GB, and RDS needs a new limit to be at least 10%% above that; raise maxStorageGB, or remove it" $wants }}
  {{- else if $downgrade }}
    {{- $conflict = printf "the database has version %d, and RDS cannot go back; set version to \"%d\"" $hasMajor $hasMajor }}
  {{- end }}
  conflict: {{ toJson $conflict }}
  protected: {{ toJson ($has.deletionProtection | default false) }}
  {{- if and .existing .adopted }}
  replaces:
    password: {{ print "the password of its master user " $names.username ", with which no client could log in any more" | toJson }}
    {{- range $has.masterUserSecret }}
    masterUserSecret: {{ print "its password in Secrets Manager, " .secretArn ", which RDS would delete" | toJson }}
    {{- end }}
    {{- if $upgrade }}
    engineVersion: {{ toJson $actual }}
    {{- end }}
  {{- end }}

  {{- /*
  A provider that has just started, or has just found the database, takes the Secret's password for the database's, and sends none.
  A new passwordWoVersion makes it send the password in any case, and the status shows that version once RDS has taken it.
  A restore by hand, or one that is cut short, leaves the snapshot's password. So each restore raises the version by more than any generation.
  */}}
  {{- $restored := div $was.passwordWoVersion 10000000 }}
  {{- $wasMissing := or $was.snapshotIdentifier (dig "metadata" "annotations" "platform.io/gone" "" .observed) }}
  {{- if and $wasMissing (not $missing) }}{{ $restored = add1 $restored }}{{ end }}
  {{- $passwordVersion := add .passwordGeneration (ternary 1 0 .adopted) (mul $restored 10000000) }}
  {{- /* The provider tells RDS to stop managing a password only after it has itself told RDS to manage it. */}}
  {{- $managed := and .existing $has.masterUserSecret (not .outline) }}
  {{- $claims := and $managed (not $has.manageMasterUserPassword) (ne (toString $was.manageMasterUserPassword) "false") }}
  {{- $pending := or (ne (int $seen.passwordWoVersion) (int $passwordVersion)) (not (empty $managed)) }}

  {{- /* One call carries all changes. An upgrade goes last and alone, so that one that RDS refuses holds nothing up. */}}
  {{- $first := dict "allocatedStorage" $wants "instanceClass" $class "multiAz" $standby "deletionProtection" (not .delete) }}
  {{- if gt $limit $wants }}{{ $_ := set $first "maxAllocatedStorage" $limit }}{{ end }}
  {{- $waits := and $upgrade (not .outline) (or $pending (include "differs" (list $first $has))) }}
  {{- /* RDS raises the minor version by itself, so a database that is new enough keeps the one that it has. */}}
  {{- if or $waits (not (or $upgrade $downgrade)) }}{{ $version = $has.engineVersion | default $version }}{{ end }}
  pending: {{ not (empty (or $pending (and $upgrade (not .outline)))) }}

  {{- $tags := .tags }}
  {{- with .passwordGeneration }}{{ $tags = merge (dict "password-generation" (print .)) $tags }}{{ end }}
  {{- $mayMake := and (not $seen.id) (or $restores (eq .whenGone "StartEmpty")) }}
  {{- $ownSubnets := and .subnets (or (not .existing) $mayMake (eq (toString $seen.dbSubnetGroupName) .ownName)) }}
  parts:
    {{- if $ownSubnets }}
    subnets:
      kind: SubnetGroup
      externalName: {{ toJson .ownName }}
      # It is made before an existing database has been looked for, and goes again if that is in another group.
      early: true
      disposable: {{ and .existing (not $seen.id) }}
      forProvider: {subnetIds: {{ toJson .subnets }}, tags: {{ toJson .tags }}}
    {{- end }}
    main:
      kind: Instance
      needs: {{ ternary "secret" "secret subnets" (empty $ownSubnets) }}
      peek: {{ not (empty $foreign) }}
      # By its identifier, the provider finds a database that it was creating when it restarted, or one that was retained.
      externalName: {{ lower .name | toJson }}
      forProvider:
        identifier: {{ lower .name | toJson }}
        engine: postgres
        allowMajorVersionUpgrade: true
        autoMinorVersionUpgrade: {{ dig "autoMinorVersionUpgrade" true $keeps }}
        applyImmediately: true
        instanceClass: {{ toJson $class }}
        {{- /* A snapshot has its own version and volume, which are compared with the entry once it is restored. */}}
        {{- if $snapshot }}
        snapshotIdentifier: {{ toJson $snapshot }}
        {{- if and $keeps.parameterGroupName (not (hasPrefix "default." $keeps.parameterGroupName)) }}
        parameterGroupName: {{ toJson $keeps.parameterGroupName }}
        {{- end }}
        {{- else }}
        engineVersion: {{ toJson $version }}
        allocatedStorage: {{ $wants }}
        {{- /* A limit stays until the size that it has led to is in the entry. */}}
        {{- with $limit | default (and $conflict (int $was.maxAllocatedStorage)) }}
        maxAllocatedStorage: {{ . }}
        {{- end }}
        {{- $volume := $keeps.storageType | default "gp3" }}
        storageType: {{ toJson $volume }}
        {{- /* RDS refuses these below 400 GB. From there on, the provider would send the smaller volume's. */}}
        {{- if and (eq $volume "gp3") (ge $wants 400) }}
        iops: {{ max 12000 $keeps.iops }}
        storageThroughput: {{ max 500 $keeps.storageThroughput }}
        {{- end }}
        {{- end }}
        storageEncrypted: true
        multiAz: {{ $standby }}
        publiclyAccessible: false
        backupRetentionPeriod: {{ max 7 $keeps.backupRetentionPeriod }}
        copyTagsToSnapshot: true
        deletionProtection: {{ not .delete }}
        skipFinalSnapshot: false
        finalSnapshotIdentifier: {{ toJson ($was.finalSnapshotIdentifier | default (print .ownName "-final-" .unique)) }}
        iamDatabaseAuthenticationEnabled: {{ or $iam (not (empty $keeps.iamDatabaseAuthenticationEnabled)) }}
        username: {{ toJson $names.username }}
        {{- with $names.dbName }}
        dbName: {{ toJson . }}
        {{- end }}
        {{- if $managed }}
        manageMasterUserPassword: {{ $claims }}
        {{- end }}
        {{- if not $claims }}
        passwordSecretRef: {name: {{ toJson .secretName }}, key: password}
        {{- with $passwordVersion }}
        passwordWoSecretRef: {name: {{ toJson $.secretName }}, key: password}
        passwordWoVersion: {{ . }}
        {{- end }}
        {{- end }}
        tags: {{ toJson $tags }}
        {{- if $ownSubnets }}
        dbSubnetGroupName: {{ toJson .ownName }}
        vpcSecurityGroupIds: {{ toJson .securityGroups }}
        {{- else if $keeps.dbSubnetGroupName }}
        dbSubnetGroupName: {{ toJson $keeps.dbSubnetGroupName }}
        vpcSecurityGroupIds: {{ toJson ($keeps.vpcSecurityGroupIds | default list) }}
        {{- end }}

  {{- /* A lab's server stays on the version of its volume if that is newer, or until the emulator has taken the upgrade. */}}
  {{- $major := splitList "." .spec.version | first }}
  {{- $onVolume := include "postgresOnVolume" (.parts.server | default dict) }}
  {{- $tooOld := gt $onVolume $major }}
  {{- if or $tooOld (and $onVolume $upgrade (not .outline)) }}{{ $major = $onVolume }}{{ end }}
  {{- $image := get .engine.images $major }}
  {{- $scripted := dict "major" $major "lab" .lab "master" $master "app" $app "database" $database "iamUser" (ternary $user "" $iam)
    "extensions" .engine.extensions "images" .engine.images }}
  job:
    image: {{ toJson $image }}
    script: {{ include "postgresUsers" $scripted | toJson }}
    # A database that RDS has made anew has another ID, and needs its users again.
    for: {{ ternary "" $id .lab | toJson }}
    env:
      PGHOST: {{ toJson $host }}
      {{- if ne $port "5432" }}
      PGPORT: {{ toJson $port }}
      {{- end }}
      PGDATABASE: {{ toJson $database }}
      PGUSER: {{ toJson $master }}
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
    version: {{ toJson $onVolume }}
    {{- if $tooOld }}
    conflict: the database has version {{ $major }}, and cannot go back; set version to "{{ $major }}"
    {{- end }}
    {{- /* The volume may have any older version that the pod has run or dumped. */}}
    {{- $pod := dig "server" "spec" "template" "spec" dict .parts | toJson }}
    before:
      {{- range $old, $oldImage := .engine.images }}
      {{- if and (lt $old $major) (contains (print "PGDATA=/data/" $old) $pod) }}
      - name: dump-{{ $old }}
        image: {{ toJson $oldImage }}
        script: {{ include "postgresDump" (dict "old" $old "major" $major) | toJson }}
      {{- end }}
      {{- end }}
  {{- end }}
