summary: An encrypted, private PostgreSQL instance with seven days of backups.
kind: database
service: rds
resources: [instances, subnetgroups]
network: true
secret: true
maxName: 63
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
  arns: [{{ if and $iam $id }}{{ toJson (print $logins $user) }}, {{ toJson (print $logins "app") }}{{ end }}]
  env:
    DB_HOST: {{ toJson $host }}
    DB_PORT: "5432"
    DB_NAME: app
    DB_SECRET: {{ toJson .secretName }}
    {{- if $iam }}
    DB_IAM_USER: {{ toJson $user }}
    {{- end }}
  endpoint: {{ toJson $host }}
  secret: {host: {{ toJson $host }}, port: "5432", database: app, username: postgres, password: {{ toJson .password }}}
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
  {{- if .host }}
  server:
    image: {{ toJson (get .engine.images .spec.version) }}
    port: 5432
    storage: {{ $wants }}Gi
    script: |
      export PGDATA=/data/{{ int .spec.version }} PGHOST=/tmp PGUSER=postgres
      privately() { rm -f "$1/postmaster.pid" /tmp/.s.PGSQL.*; chmod 700 "$1"; pg_ctl start -s -t 3600 -D "$1" -o "-h '' -k /tmp"; }
      sql() { psql --quiet --set ON_ERROR_STOP=1 --output /dev/null "$@"; }
      if [ ! -d "$PGDATA" ]; then
        for old in /data/[0-9]*; do
          if [ -d "$old" ] && [ ! -f /data/upgrade.sql ]; then
            echo "the volume has PostgreSQL ${old#/data/}; remove this database from the manifest, and add it back with that version" >&2
            exit 1
          fi
        done
        rm -rf /data/new
        initdb -D /data/new -U postgres --auth trust --encoding UTF8 >/dev/null
        privately /data/new
        if [ -f /data/upgrade.sql ]; then
          sql --file /data/upgrade.sql
        else
          sql -c 'CREATE ROLE rds_iam' -c 'CREATE USER app IN ROLE rds_iam' -c 'CREATE DATABASE app' -c 'GRANT ALL ON DATABASE app TO app'
          sql --dbname app -c 'GRANT ALL ON SCHEMA public TO app'
        fi
        pg_ctl stop -s -D /data/new
        mv /data/new "$PGDATA"
      fi
      [ ! -f /data/upgrade.sql ] || rm -rf /data/15 /data/upgrade.sql
      privately "$PGDATA"
      {{- if $iam }}
      printf '%s\n' "SELECT 'CREATE USER {{ $user }} IN ROLE app, rds_iam' WHERE to_regrole('{{ $user }}') IS NULL \\gexec" \
        'ALTER USER {{ $user }} SET role = app;' | sql
      {{- end }}
      printf '%s\n' '\getenv password PASSWORD' 'SET log_min_error_statement = panic;' \
        "SELECT format('ALTER ROLE %I PASSWORD %L', rolname, :'password') FROM pg_roles WHERE rolname IN ('postgres', 'app', '{{ $user }}') \\gexec" | sql
      pg_ctl stop -s
      # Nothing in a lab can check an IAM token, so any will do through a forwarded port. A pod needs the password.
      printf '%s\n' 'local all all trust' {{ if $iam }}'host all +rds_iam 127.0.0.1/32 trust' 'host all +rds_iam ::1/128 trust' {{ end }}'host all all all scram-sha-256' >/tmp/hba
      openssl req -x509 -nodes -days 3650 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=postgres -keyout /tmp/key -out /tmp/cert 2>/dev/null
      exec postgres -h '*' -k /tmp -c hba_file=/tmp/hba -c ssl=on -c ssl_key_file=/tmp/key -c ssl_cert_file=/tmp/cert
    {{- $pod := dig "server" "spec" "template" "spec" dict .parts }}
    {{- if and (eq .spec.version "16") (or $pod.initContainers (contains "PGDATA=/data/15 " (toJson $pod.containers))) }}
    # Only the old version can read its files.
    before:
      image: {{ toJson (get .engine.images "15") }}
      script: |
        export PGDATA=/data/15 PGHOST=/tmp PGUSER=postgres
        if [ -d "$PGDATA" ] && [ ! -d /data/16 ]; then
          rm -f "$PGDATA/postmaster.pid" /tmp/.s.PGSQL.*
          chmod 700 "$PGDATA"
          pg_ctl start -s -t 3600 -o "-h '' -k /tmp"
          pg_dumpall --file /data/dump.sql
          pg_ctl stop -s
          sed -i '0,/^CREATE ROLE postgres;$/{//d}' /data/dump.sql
          mv /data/dump.sql /data/upgrade.sql
        fi
    {{- end }}
  {{- end }}
