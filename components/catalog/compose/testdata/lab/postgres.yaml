---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: b3a5f52ceeb5
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["rds-db:connect"],"Effect":"Allow","Resource":["arn:aws:rds-db:us-east-1:000000000000:dbuser:db-KNOWNAFTERCREATION/app_lab","arn:aws:rds-db:us-east-1:000000000000:dbuser:db-KNOWNAFTERCREATION/app"]}],"Version":"2012-10-17"}'
    role: lab-app-cc18fe64fb233480
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: account-a172ce
    eks.amazonaws.com/role-arn: arn:aws:iam::000000000000:role/lab-app-cc18fe64fb233480
  name: app
  namespace: shop
---
apiVersion: v1
data:
  AWS_ACCESS_KEY_ID: cm9sZS5sYWItYXBwLWNjMThmZTY0ZmIyMzM0ODA=
  AWS_SECRET_ACCESS_KEY: dGVzdA==
  MAIN_DATA_DB_APP_PASSWORD: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  MAIN_DATA_DB_CA_CRT: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  MAIN_DATA_DB_URL: cG9zdGdyZXNxbDovL2FwcDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAbGFiLWFwcC1tYWluLWRhdGEtNmU4ZTk5NDU1YTNjZDEwZC5zaG9wLnN2Yy5jbHVzdGVyLmxvY2FsOjU0MzIvYXBwP3NzbG1vZGU9cmVxdWlyZQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: credentials
  name: app-credentials
  namespace: shop
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.address
    platform.io/spec: 53b3d1e3ea7c
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  ports:
  - port: 5432
  selector:
    platform.io/server: lab-app-main-data-6e8e99455a3cd10d
---
apiVersion: v1
data:
  ca.crt: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  tls.crt: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  tls.key: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.certificate
  name: lab-app-main-data-6e8e99455a3cd10d-tls
  namespace: shop
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.job-a8562b06
    platform.io/spec: 70da7873af68
  name: lab-app-main-data-6e8e99455a3cd10d-a8562b06
  namespace: shop
spec:
  backoffLimit: 1000000
  template:
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - sh
        - -euc
        - |
          sql() { psql --quiet --set ON_ERROR_STOP=1 --output /dev/null "$@"; }
          password() { printf '%s\n' "$2" "$2" | sql -c "\\password $1"; }
          [ -z "${CA:-}" ] || printf '%s\n' "$CA" >/tmp/ca.crt
          tries=1
          until sql -c '' 2>/tmp/error; do
            [ $((tries += 1)) -le 30 ] || { cat /tmp/error >&2; exit 1; }
            sleep 1
          done
          sql --single-transaction --file - <<'SQL'
          SELECT 'CREATE ROLE app' WHERE to_regrole('app') IS NULL \gexec
          SELECT 'COMMENT ON ROLE app IS ''platform.io''', 'ALTER ROLE app LOGIN'
            FROM pg_roles WHERE rolname = 'app' AND NOT rolcanlogin \gexec
          GRANT ALL ON DATABASE app TO app;
          GRANT ALL ON SCHEMA public TO app;
          SELECT count(*) = 0 AS first FROM pg_default_acl, aclexplode(defaclacl)
            WHERE defaclrole = 'postgres'::regrole AND defaclobjtype = 'n' AND grantee = 'app'::regrole \gset
          \if :first
            \set use 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE'
            ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO app;
            ALTER DEFAULT PRIVILEGES GRANT :use ON TABLES TO app;
            ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO app;
            SELECT format('GRANT USAGE ON SCHEMA %I TO app', nspname) FROM pg_namespace
              WHERE nspowner = 'postgres'::regrole AND nspname !~ '^(pg_|information_schema$)' \gexec
            SELECT format('GRANT %s ON %s TO app', CASE relkind WHEN 'S' THEN 'ALL' ELSE :'use' END, c.oid::regclass)
              FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
              WHERE relowner = 'postgres'::regrole AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S')
                AND nspname !~ '^(pg_|information_schema$)' \gexec
          \endif
          SELECT 'CREATE USER app_lab IN ROLE app', 'GRANT rds_iam TO app_lab', 'ALTER USER app_lab SET role = app'
            WHERE to_regrole('app_lab') IS NULL \gexec
          SQL
          comment=$(psql --no-align --tuples-only -c "SELECT shobj_description('app'::regrole, 'pg_authid')")
          if [ "$comment" = platform.io ]; then
            password app "$APP_PASSWORD"
          else
            echo "app keeps its own password; to give it the Secret's, run COMMENT ON ROLE app IS 'platform.io' and delete this Job"
          fi
          password app_lab "$PGPASSWORD"
        env:
        - name: APP_PASSWORD
          valueFrom:
            secretKeyRef:
              key: app-password
              name: app-main-data-conn
        - name: CA
          valueFrom:
            secretKeyRef:
              key: ca.crt
              name: app-main-data-conn
        - name: PGPASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: app-main-data-conn
        - name: PGCONNECT_TIMEOUT
          value: "3"
        - name: PGDATABASE
          value: app
        - name: PGHOST
          value: lab-app-main-data-6e8e99455a3cd10d.shop.svc.cluster.local
        - name: PGSSLMODE
          value: verify-full
        - name: PGSSLROOTCERT
          value: /tmp/ca.crt
        - name: PGUSER
          value: postgres
        image: docker.io/library/postgres:16.14
        name: job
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
      restartPolicy: OnFailure
      securityContext:
        runAsGroup: 999
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.main
    crossplane.io/external-name: lab-app-main-data-6e8e99455a3cd10d
    platform.io/spec: a669cd7df455
  name: lab-app-main-data-6e8e99455a3cd10d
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
    finalSnapshotIdentifier: lab-app-main-data-6e8e99455a3cd10d-final-33a6eed5
    iamDatabaseAuthenticationEnabled: true
    identifier: lab-app-main-data-6e8e99455a3cd10d
    instanceClass: db.t3.medium
    multiAz: false
    passwordSecretRef:
      key: password
      name: app-main-data-conn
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
  app-password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  ca.crt: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  database: YXBw
  host: bGFiLWFwcC1tYWluLWRhdGEtNmU4ZTk5NDU1YTNjZDEwZC5zaG9wLnN2Yy5jbHVzdGVyLmxvY2Fs
  master-url: cG9zdGdyZXNxbDovL3Bvc3RncmVzOmdlbmVyYXRlZC1pbi10aGUtY2x1c3RlckBsYWItYXBwLW1haW4tZGF0YS02ZThlOTk0NTVhM2NkMTBkLnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw6NTQzMi9hcHA/c3NsbW9kZT12ZXJpZnktZnVsbCZzc2xyb290Y2VydD0vZXRjL3BsYXRmb3JtLmlvL2FwcC1tYWluLWRhdGEtY29ubi9jYS5jcnQ=
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NTQzMg==
  url: cG9zdGdyZXNxbDovL2FwcDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAbGFiLWFwcC1tYWluLWRhdGEtNmU4ZTk5NDU1YTNjZDEwZC5zaG9wLnN2Yy5jbHVzdGVyLmxvY2FsOjU0MzIvYXBwP3NzbG1vZGU9dmVyaWZ5LWZ1bGwmc3Nscm9vdGNlcnQ9L2V0Yy9wbGF0Zm9ybS5pby9hcHAtbWFpbi1kYXRhLWNvbm4vY2EuY3J0
  username: cG9zdGdyZXM=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.secret
  name: app-main-data-conn
  namespace: shop
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.server
    platform.io/spec: 941de7ddc465
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      platform.io/server: lab-app-main-data-6e8e99455a3cd10d
  serviceName: lab-app-main-data-6e8e99455a3cd10d
  template:
    metadata:
      annotations:
        platform.io/certificate: 6f8b01257979
        platform.io/password-generation: "0"
      labels:
        platform.io/server: lab-app-main-data-6e8e99455a3cd10d
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - sh
        - -euc
        - |
          export PGDATA=/data/16 PGPORT=5432
          export PGHOST=/tmp PGDATABASE=postgres PGUSER=postgres
          sql() { psql --quiet --set ON_ERROR_STOP=1 --output /dev/null "$@"; }
          privately() {
            rm -f "$1/postmaster.pid" /tmp/.s.PGSQL.*
            chmod 700 "$1"
            if [ -f "$1/rdsadmin" ]; then PGUSER=rdsadmin; else PGUSER=postgres; fi
            pg_ctl start -s -t 3600 -D "$1" -o "-h '' -k /tmp"
          }
          dump() {
            privately "$PGDATA"
            [ "$PGUSER" = rdsadmin ] || sql -c 'REVOKE rds_iam FROM app' -c "COMMENT ON ROLE app IS 'platform.io'" || true
            pg_dumpall --file /data/dump.sql
            pg_ctl stop -s
            sed -i -E '1,/^\\connect /{/^(CREATE|ALTER) ROLE (postgres|rdsadmin)(;| WITH )/d; s/ GRANTED BY .*;$/;/}' /data/dump.sql
            mv /data/dump.sql /data/upgrade.sql
          }
          if [ ! -f "$PGDATA/rdsadmin" ]; then
            [ ! -d "$PGDATA" ] || dump
            contents=/data/upgrade.sql
            if [ ! -f $contents ]; then
              for old in /data/[0-9]*; do
                if [ -d "$old" ]; then
                  echo "the volume has PostgreSQL ${old#/data/}; remove this database from the manifest, and add it back with that version" >&2
                  exit 1
                fi
              done
              contents=/tmp/empty.sql
              echo 'CREATE DATABASE app' >$contents
            fi
            rm -rf /data/new /data/old
            initdb -D /data/new -U rdsadmin --auth trust --encoding UTF8 >/dev/null
            : >/data/new/rdsadmin
            privately /data/new
            sql -c 'CREATE USER postgres SUPERUSER'
            cat >/tmp/master.sql <<'SQL'
          \connect postgres rdsadmin
          SET client_min_messages = warning;
          ALTER ROLE postgres NOSUPERUSER CREATEDB CREATEROLE;
          ALTER DATABASE postgres OWNER TO postgres;
          ALTER DATABASE template1 OWNER TO postgres;
          SELECT 'CREATE ROLE ' || name FROM unnest('{rds_superuser, rds_iam, rds_password, rds_replication}'::text[]) name
            WHERE to_regrole(name) IS NULL \gexec
          GRANT pg_checkpoint, pg_monitor, pg_read_all_data, pg_signal_backend, pg_write_all_data, rds_password, rds_replication
            TO rds_superuser WITH ADMIN OPTION;
          GRANT SET ON PARAMETER session_replication_role TO rds_superuser;
          GRANT rds_superuser TO postgres;
          SELECT format('GRANT %I TO postgres WITH ADMIN TRUE%s', rolname,
              CASE WHEN NOT pg_has_role('postgres', oid, 'member') THEN ', INHERIT FALSE, SET FALSE' END)
            FROM pg_roles WHERE rolname !~ '^pg_' AND NOT pg_has_role(oid, 'postgres', 'member') \gexec
          SQL
            if sql -U postgres --file $contents --file /tmp/master.sql; then
              pg_ctl stop -s -D /data/new
              [ ! -d "$PGDATA" ] || mv "$PGDATA" /data/old
              mv /data/new "$PGDATA"
            else
              pg_ctl stop -s -D /data/new
              [ -d "$PGDATA" ] || exit 1
              echo "the data cannot be copied, so it is served as it is, and postgres stays a superuser" >&2
            fi
          fi
          [ ! -f /data/upgrade.sql ] || rm -rf /data/15
          rm -rf /data/new /data/old /data/upgrade.sql
          privately "$PGDATA"
          sql <<'SQL'
          \getenv password PASSWORD
          SET log_min_error_statement = panic;
          ALTER ROLE postgres PASSWORD :'password';
          SQL
          pg_ctl stop -s
          bin=$(pg_config --bindir)
          share=$(pg_config --sharedir)
          rm -rf /tmp/own
          mkdir -p "/tmp/own$bin" "/tmp/own$share"
          cp "$bin/postgres" "/tmp/own$bin"
          ln -s "${bin%/bin}/lib" "/tmp/own${bin%/bin}"
          ln -s "$share"/* "/tmp/own$share"
          rm "/tmp/own$share/extension"
          cp -RL "$share/extension" "/tmp/own$share"
          for name in amcheck autoinc bloom dblink earthdistance insert_username intagg moddatetime pg_buffercache pg_freespacemap pg_prewarm pg_stat_statements pg_visibility pgrowlocks pgstattuple postgres_fdw refint sslinfo; do
            echo 'trusted = true' >>"/tmp/own$share/extension/$name.control"
          done
          cat >/tmp/hba <<'HBA'
          local all all trust
          hostssl all +rds_superuser all scram-sha-256
          hostssl all +rds_iam 127.0.0.1/32 trust
          hostssl all +rds_iam ::1/128 trust
          hostssl all all all scram-sha-256
          HBA
          (umask 077; printf %s "$TLS_CERT" >/tmp/tls.crt; printf %s "$TLS_KEY" >/tmp/tls.key)
          exec "/tmp/own$bin/postgres" -h '*' -k /tmp -c hba_file=/tmp/hba -c shared_preload_libraries=pg_stat_statements \
            -c ssl=on -c ssl_key_file=/tmp/tls.key -c ssl_cert_file=/tmp/tls.crt
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: app-main-data-conn
        - name: TLS_CERT
          valueFrom:
            secretKeyRef:
              key: tls.crt
              name: lab-app-main-data-6e8e99455a3cd10d-tls
        - name: TLS_KEY
          valueFrom:
            secretKeyRef:
              key: tls.key
              name: lab-app-main-data-6e8e99455a3cd10d-tls
        image: docker.io/library/postgres:16.14
        name: server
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
        startupProbe:
          failureThreshold: 86400
          periodSeconds: 1
          tcpSocket:
            port: 5432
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
        platform.io/entry: main-data
        platform.io/kind: Workload
        platform.io/name: app
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 20Gi
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-name: lab-app-cc18fe64fb233480
    platform.io/spec: db9ffd51737a
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.k8s-lab.local:aud":"sts.amazonaws.com","oidc.k8s-lab.local:sub":"system:serviceaccount:shop:app"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::000000000000:oidc-provider/oidc.k8s-lab.local"}}],"Version":"2012-10-17"}'
    forceDetachPolicies: true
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
data:
  AWS_DEFAULT_REGION: us-east-1
  AWS_ENDPOINT_URL: http://localstack.localstack.svc.cluster.local:4566
  AWS_REGION: us-east-1
  MAIN_DATA_DB_CA_FILE: /etc/platform.io/app-main-data-conn/ca.crt
  MAIN_DATA_DB_HOST: lab-app-main-data-6e8e99455a3cd10d.shop.svc.cluster.local
  MAIN_DATA_DB_IAM_USER: app_lab
  MAIN_DATA_DB_NAME: app
  MAIN_DATA_DB_PORT: "5432"
  MAIN_DATA_DB_SECRET: app-main-data-conn
  MAIN_DATA_DB_SSLMODE: verify-full
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
