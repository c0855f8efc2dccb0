---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-name: lab-app-bb6812304128d331
    platform.io/spec: 78e2d1d9b4bf
  name: lab-app-bb6812304128d331
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["rds-db:connect"],"Effect":"Allow","Resource":["arn:aws:rds-db:us-east-1:000000000000:dbuser:db-KNOWNAFTERCREATION/app_lab","arn:aws:rds-db:us-east-1:000000000000:dbuser:db-KNOWNAFTERCREATION/app"]}],"Version":"2012-10-17"}'
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.address
    platform.io/spec: f4c42ebf424c
  name: lab-app-bb6812304128d331
  namespace: shop
spec:
  ports:
  - port: 5432
  selector:
    platform.io/server: lab-app-bb6812304128d331
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: postgres.main
    crossplane.io/external-name: lab-app-bb6812304128d331
    platform.io/spec: 11647bb47959
  name: lab-app-bb6812304128d331
  namespace: shop
spec:
  forProvider:
    allocatedStorage: 20
    allowMajorVersionUpgrade: true
    applyImmediately: true
    autoMinorVersionUpgrade: true
    backupRetentionPeriod: 7
    copyTagsToSnapshot: true
    dbName: app
    deletionProtection: true
    engine: postgres
    engineVersion: "16"
    finalSnapshotIdentifier: lab-app-bb6812304128d331-final-33a6eed5
    iamDatabaseAuthenticationEnabled: true
    identifier: lab-app-bb6812304128d331
    instanceClass: db.m5.large
    multiAz: true
    passwordSecretRef:
      key: password
      name: app-conn
    publiclyAccessible: false
    region: us-east-1
    skipFinalSnapshot: false
    storageEncrypted: true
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
---
apiVersion: v1
data:
  database: YXBw
  host: bGFiLWFwcC1iYjY4MTIzMDQxMjhkMzMxLnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw=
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
    platform.io/spec: 21a20e51ab77
  name: lab-app-bb6812304128d331
  namespace: shop
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      platform.io/server: lab-app-bb6812304128d331
  serviceName: lab-app-bb6812304128d331
  template:
    metadata:
      annotations:
        platform.io/password-generation: "0"
      labels:
        platform.io/server: lab-app-bb6812304128d331
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - sh
        - -euc
        - |
          export PGDATA=/data/16 PGHOST=/tmp PGUSER=postgres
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
          printf '%s\n' "SELECT 'CREATE USER app_lab IN ROLE app, rds_iam' WHERE to_regrole('app_lab') IS NULL \\gexec" \
            'ALTER USER app_lab SET role = app;' | sql
          printf '%s\n' '\getenv password PASSWORD' 'SET log_min_error_statement = panic;' \
            "SELECT format('ALTER ROLE %I PASSWORD %L', rolname, :'password') FROM pg_roles WHERE rolname IN ('postgres', 'app', 'app_lab') \\gexec" | sql
          pg_ctl stop -s
          # Nothing in a lab can check an IAM token, so any will do through a forwarded port. A pod needs the password.
          printf '%s\n' 'local all all trust' 'host all +rds_iam 127.0.0.1/32 trust' 'host all +rds_iam ::1/128 trust' 'host all all all scram-sha-256' >/tmp/hba
          openssl req -x509 -nodes -days 3650 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=postgres -keyout /tmp/key -out /tmp/cert 2>/dev/null
          exec postgres -h '*' -k /tmp -c hba_file=/tmp/hba -c ssl=on -c ssl_key_file=/tmp/key -c ssl_cert_file=/tmp/cert
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: app-conn
        image: docker.io/library/postgres:16.14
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
        platform.io/kind: AppWorkloadDatabase
        platform.io/name: app
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 20Gi
