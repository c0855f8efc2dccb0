---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 4f3fb4ff8397
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["elasticache:DescribeReplicationGroups"],"Effect":"Allow","Resource":["arn:aws:elasticache:us-east-1:000000000000:replicationgroup:lab-app-cache-2e9fd793bc5f4428"]},{"Action":["rds-db:connect"],"Effect":"Allow","Resource":["arn:aws:rds-db:us-east-1:000000000000:dbuser:db-KNOWNAFTERCREATION/app_lab","arn:aws:rds-db:us-east-1:000000000000:dbuser:db-KNOWNAFTERCREATION/app"]}],"Version":"2012-10-17"}'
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
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache.address
    platform.io/spec: 1f8fee64eb22
  name: lab-app-cache-2e9fd793bc5f4428
  namespace: shop
spec:
  ports:
  - port: 6379
  selector:
    platform.io/server: lab-app-cache-2e9fd793bc5f4428
---
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: ReplicationGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache.main
    crossplane.io/external-name: lab-app-cache-2e9fd793bc5f4428
    platform.io/spec: 7b5ce694d484
  name: lab-app-cache-2e9fd793bc5f4428
  namespace: shop
spec:
  forProvider:
    applyImmediately: true
    atRestEncryptionEnabled: "true"
    authTokenSecretRef:
      key: password
      name: app-cache-conn
    authTokenUpdateStrategy: ROTATE
    automaticFailoverEnabled: false
    description: lab-app-cache-2e9fd793bc5f4428
    engine: redis
    engineVersion: "7.1"
    finalSnapshotIdentifier: lab-app-cache-2e9fd793bc5f4428-final-33a6eed5
    multiAzEnabled: false
    nodeType: cache.t4g.small
    numCacheClusters: 1
    region: us-east-1
    snapshotRetentionLimit: 7
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      password-generation: "2"
      team: retail
    transitEncryptionEnabled: true
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: v1
data:
  host: bGFiLWFwcC1jYWNoZS0yZTlmZDc5M2JjNWY0NDI4LnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw=
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NjM3OQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache.secret
    platform.io/password-generation: "2"
  name: app-cache-conn
  namespace: shop
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache.server
    platform.io/spec: 1dac841fd8ba
  name: lab-app-cache-2e9fd793bc5f4428
  namespace: shop
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      platform.io/server: lab-app-cache-2e9fd793bc5f4428
  serviceName: lab-app-cache-2e9fd793bc5f4428
  template:
    metadata:
      annotations:
        platform.io/password-generation: "2"
      labels:
        platform.io/server: lab-app-cache-2e9fd793bc5f4428
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - sh
        - -euc
        - |
          printf 'requirepass "%s"\n' "$PASSWORD" >/tmp/valkey.conf
          exec valkey-server /tmp/valkey.conf --dir /data --appendonly yes --maxmemory 256mb --maxmemory-policy volatile-lru
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: app-cache-conn
        image: docker.io/valkey/valkey:9.1.0
        name: server
        readinessProbe:
          periodSeconds: 1
          tcpSocket:
            port: 6379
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
        platform.io/engine: redis
        platform.io/entry: cache
        platform.io/kind: Workload
        platform.io/name: app
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
---
apiVersion: v1
data:
  AWS_ACCESS_KEY_ID: dGVzdA==
  AWS_SECRET_ACCESS_KEY: dGVzdA==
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
    crossplane.io/composition-resource-name: db.address
    platform.io/spec: dfe0790da6f0
  name: lab-app-db-8238174ede64a64c
  namespace: shop
spec:
  ports:
  - port: 5432
  selector:
    platform.io/server: lab-app-db-8238174ede64a64c
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: db.main
    crossplane.io/external-name: lab-app-db-8238174ede64a64c
    platform.io/spec: bc2210b1c788
  name: lab-app-db-8238174ede64a64c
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
    finalSnapshotIdentifier: lab-app-db-8238174ede64a64c-final-33a6eed5
    iamDatabaseAuthenticationEnabled: true
    identifier: lab-app-db-8238174ede64a64c
    instanceClass: db.t3.medium
    multiAz: false
    passwordSecretRef:
      key: password
      name: app-db-conn
    passwordWoSecretRef:
      key: password
      name: app-db-conn
    passwordWoVersion: 2
    publiclyAccessible: false
    region: us-east-1
    skipFinalSnapshot: false
    storageEncrypted: true
    storageType: gp3
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      password-generation: "2"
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
  host: bGFiLWFwcC1kYi04MjM4MTc0ZWRlNjRhNjRjLnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw=
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NTQzMg==
  username: cG9zdGdyZXM=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: db.secret
    platform.io/password-generation: "2"
  name: app-db-conn
  namespace: shop
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    crossplane.io/composition-resource-name: db.server
    platform.io/spec: 8ec2d48e9890
  name: lab-app-db-8238174ede64a64c
  namespace: shop
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      platform.io/server: lab-app-db-8238174ede64a64c
  serviceName: lab-app-db-8238174ede64a64c
  template:
    metadata:
      annotations:
        platform.io/password-generation: "2"
      labels:
        platform.io/server: lab-app-db-8238174ede64a64c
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
              name: app-db-conn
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
        platform.io/entry: db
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
  CACHE_CACHE_HOST: lab-app-cache-2e9fd793bc5f4428.shop.svc.cluster.local
  CACHE_CACHE_PORT: "6379"
  CACHE_CACHE_SECRET: app-cache-conn
  DB_DB_HOST: lab-app-db-8238174ede64a64c.shop.svc.cluster.local
  DB_DB_IAM_USER: app_lab
  DB_DB_NAME: app
  DB_DB_PORT: "5432"
  DB_DB_SECRET: app-db-conn
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
