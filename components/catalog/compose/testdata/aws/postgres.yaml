---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 9a57d8668fd2
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["rds-db:connect"],"Effect":"Allow","Resource":["arn:aws:rds-db:us-east-1:012345678901:dbuser:db-KNOWNAFTERCREATION/app_prod","arn:aws:rds-db:us-east-1:012345678901:dbuser:db-KNOWNAFTERCREATION/app"]}],"Version":"2012-10-17"}'
    role: prod-app-5aea7e271812786f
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
    eks.amazonaws.com/role-arn: arn:aws:iam::012345678901:role/awslab/prod/prod-app-5aea7e271812786f
  name: app
  namespace: shop
---
apiVersion: v1
data:
  MAIN_DATA_DB_APP_PASSWORD: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  MAIN_DATA_DB_URL: cG9zdGdyZXNxbDovL2FwcDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAa25vd24tYWZ0ZXItY3JlYXRpb246NTQzMi9hcHA/c3NsbW9kZT1yZXF1aXJl
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: credentials
  name: app-credentials
  namespace: shop
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.job-66454f14
    platform.io/spec: 81a4d7699a41
  name: prod-app-main-data-681f41e8eaedf438-66454f14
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
          SELECT 'CREATE USER app_prod IN ROLE app', 'GRANT rds_iam TO app_prod', 'ALTER USER app_prod SET role = app'
            WHERE to_regrole('app_prod') IS NULL \gexec
          SQL
          comment=$(psql --no-align --tuples-only -c "SELECT shobj_description('app'::regrole, 'pg_authid')")
          if [ "$comment" = platform.io ]; then
            password app "$APP_PASSWORD"
          else
            echo "app keeps its own password; to give it the Secret's, run COMMENT ON ROLE app IS 'platform.io' and delete this Job"
          fi
        env:
        - name: APP_PASSWORD
          valueFrom:
            secretKeyRef:
              key: app-password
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
          value: known-after-creation
        - name: PGSSLMODE
          value: require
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
    crossplane.io/external-name: prod-app-main-data-681f41e8eaedf438
    platform.io/spec: bb1fe8c64e8e
  name: prod-app-main-data-681f41e8eaedf438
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
    dbSubnetGroupName: prod-app-main-data-681f41e8eaedf438
    deletionProtection: true
    engine: postgres
    engineVersion: "16"
    finalSnapshotIdentifier: prod-app-main-data-681f41e8eaedf438-final-33a6eed5
    iamDatabaseAuthenticationEnabled: true
    identifier: prod-app-main-data-681f41e8eaedf438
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
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
    username: postgres
    vpcSecurityGroupIds:
    - sg-0000000a
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: v1
data:
  app-password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  database: YXBw
  host: a25vd24tYWZ0ZXItY3JlYXRpb24=
  master-url: cG9zdGdyZXNxbDovL3Bvc3RncmVzOmdlbmVyYXRlZC1pbi10aGUtY2x1c3RlckBrbm93bi1hZnRlci1jcmVhdGlvbjo1NDMyL2FwcD9zc2xtb2RlPXJlcXVpcmU=
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NTQzMg==
  url: cG9zdGdyZXNxbDovL2FwcDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAa25vd24tYWZ0ZXItY3JlYXRpb246NTQzMi9hcHA/c3NsbW9kZT1yZXF1aXJl
  username: cG9zdGdyZXM=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.secret
  name: app-main-data-conn
  namespace: shop
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.subnets
    crossplane.io/external-name: prod-app-main-data-681f41e8eaedf438
    platform.io/spec: 3c4ad9eb4b3a
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    region: us-east-1
    subnetIds:
    - subnet-0000000a
    - subnet-0000000b
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-name: prod-app-5aea7e271812786f
    platform.io/spec: 8997111a7057
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.example.com/id/A:aud":"sts.amazonaws.com","oidc.example.com/id/A:sub":"system:serviceaccount:shop:app"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::012345678901:oidc-provider/oidc.example.com/id/A"}}],"Version":"2012-10-17"}'
    forceDetachPolicies: true
    path: /awslab/prod/
    permissionsBoundary: arn:aws:iam::012345678901:policy/boundary
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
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
  AWS_REGION: us-east-1
  MAIN_DATA_DB_HOST: known-after-creation
  MAIN_DATA_DB_IAM_USER: app_prod
  MAIN_DATA_DB_NAME: app
  MAIN_DATA_DB_PORT: "5432"
  MAIN_DATA_DB_SECRET: app-main-data-conn
  MAIN_DATA_DB_SSLMODE: require
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
