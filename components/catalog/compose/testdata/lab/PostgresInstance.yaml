---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.address
    platform.io/spec: 8a98231b28cf
  name: lab-app-dc78298f558f3ce1
  namespace: shop
spec:
  ports:
  - port: 5432
  selector:
    platform.io/server: lab-app-dc78298f558f3ce1
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.main
    crossplane.io/external-name: lab-app-dc78298f558f3ce1
    platform.io/spec: f19df35fe31f
  name: lab-app-dc78298f558f3ce1
  namespace: shop
spec:
  forProvider:
    allocatedStorage: 1000
    allowMajorVersionUpgrade: true
    applyImmediately: true
    autoMinorVersionUpgrade: true
    backupRetentionPeriod: 7
    copyTagsToSnapshot: true
    dbName: app
    deletionProtection: false
    engine: postgres
    engineVersion: "15"
    finalSnapshotIdentifier: lab-app-dc78298f558f3ce1-final-33a6eed5
    iamDatabaseAuthenticationEnabled: false
    identifier: lab-app-dc78298f558f3ce1
    instanceClass: db.m5.2xlarge
    iops: 12000
    multiAz: false
    passwordSecretRef:
      key: password
      name: app-conn
    publiclyAccessible: false
    region: us-east-1
    skipFinalSnapshot: false
    storageEncrypted: true
    storageThroughput: 500
    storageType: gp3
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      team: retail
    username: postgres
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
---
apiVersion: v1
data:
  database: YXBw
  host: bGFiLWFwcC1kYzc4Mjk4ZjU1OGYzY2UxLnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw=
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NTQzMg==
  username: cG9zdGdyZXM=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.secret
  name: app-conn
  namespace: shop
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.server
    platform.io/spec: 7cd3c3d3daa3
  name: lab-app-dc78298f558f3ce1
  namespace: shop
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Delete
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      platform.io/server: lab-app-dc78298f558f3ce1
  serviceName: lab-app-dc78298f558f3ce1
  template:
    metadata:
      annotations:
        platform.io/password-generation: "0"
      labels:
        platform.io/server: lab-app-dc78298f558f3ce1
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - sh
        - -euc
        - |
          export PGDATA=/data/15 PGHOST=/tmp PGUSER=postgres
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
          printf '%s\n' '\getenv password PASSWORD' 'SET log_min_error_statement = panic;' \
            "SELECT format('ALTER ROLE %I PASSWORD %L', rolname, :'password') FROM pg_roles WHERE rolname IN ('postgres', 'app', 'app_lab') \\gexec" | sql
          pg_ctl stop -s
          # Nothing in a lab can check an IAM token, so any will do through a forwarded port. A pod needs the password.
          printf '%s\n' 'local all all trust' 'host all all all scram-sha-256' >/tmp/hba
          openssl req -x509 -nodes -days 3650 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=postgres -keyout /tmp/key -out /tmp/cert 2>/dev/null
          exec postgres -h '*' -k /tmp -c hba_file=/tmp/hba -c ssl=on -c ssl_key_file=/tmp/key -c ssl_cert_file=/tmp/cert
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: app-conn
        image: docker.io/library/postgres:15.18
        name: server
        readinessProbe:
          periodSeconds: 1
          tcpSocket:
            port: 5432
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /data
          name: data
      securityContext:
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 999
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
  volumeClaimTemplates:
  - metadata:
      annotations:
        platform.io/engine: postgres
        platform.io/entry: ""
        platform.io/kind: PostgresInstance
        platform.io/name: app
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1000Gi
