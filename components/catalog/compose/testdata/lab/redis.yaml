---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 5c18a1c246bd
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["elasticache:DescribeReplicationGroups"],"Effect":"Allow","Resource":["arn:aws:elasticache:us-east-1:000000000000:replicationgroup:lab-app-main-data-6e8e99455a3cd10d"]}],"Version":"2012-10-17"}'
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
  MAIN_DATA_CACHE_CA_CRT: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  MAIN_DATA_CACHE_PASSWORD: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  MAIN_DATA_CACHE_URL: cmVkaXNzOi8vZGVmYXVsdDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAbGFiLWFwcC1tYWluLWRhdGEtNmU4ZTk5NDU1YTNjZDEwZC5zaG9wLnN2Yy5jbHVzdGVyLmxvY2FsOjYzNzk=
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
    platform.io/spec: 012fc468718c
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  ports:
  - port: 6379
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
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: ReplicationGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.main
    crossplane.io/external-name: lab-app-main-data-6e8e99455a3cd10d
    platform.io/spec: f1c44950d13e
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  forProvider:
    applyImmediately: true
    atRestEncryptionEnabled: "true"
    authTokenSecretRef:
      key: password
      name: app-main-data-conn
    automaticFailoverEnabled: false
    description: lab-app-main-data-6e8e99455a3cd10d
    engine: redis
    engineVersion: "7.1"
    finalSnapshotIdentifier: lab-app-main-data-6e8e99455a3cd10d-final-33a6eed5
    multiAzEnabled: false
    nodeType: cache.t4g.small
    numCacheClusters: 1
    region: us-east-1
    snapshotRetentionLimit: 7
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      team: retail
    transitEncryptionEnabled: true
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: v1
data:
  ca.crt: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  host: bGFiLWFwcC1tYWluLWRhdGEtNmU4ZTk5NDU1YTNjZDEwZC5zaG9wLnN2Yy5jbHVzdGVyLmxvY2Fs
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NjM3OQ==
  url: cmVkaXNzOi8vZGVmYXVsdDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAbGFiLWFwcC1tYWluLWRhdGEtNmU4ZTk5NDU1YTNjZDEwZC5zaG9wLnN2Yy5jbHVzdGVyLmxvY2FsOjYzNzk=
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
    platform.io/spec: b1178be5e044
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
          printf 'requirepass "%s"\n' "$PASSWORD" >/tmp/valkey.conf
          (umask 077; printf %s "$TLS_CERT" >/tmp/tls.crt; printf %s "$TLS_KEY" >/tmp/tls.key)
          exec valkey-server /tmp/valkey.conf --dir /data --appendonly yes --maxmemory 256mb --maxmemory-policy volatile-lru \
            --port 0 --tls-port 6379 --tls-cert-file /tmp/tls.crt --tls-key-file /tmp/tls.key --tls-auth-clients no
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
        image: docker.io/valkey/valkey:9.1.0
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
            port: 6379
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
        platform.io/entry: main-data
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
  MAIN_DATA_CACHE_CA_FILE: /etc/platform.io/app-main-data-conn/ca.crt
  MAIN_DATA_CACHE_HOST: lab-app-main-data-6e8e99455a3cd10d.shop.svc.cluster.local
  MAIN_DATA_CACHE_PORT: "6379"
  MAIN_DATA_CACHE_SECRET: app-main-data-conn
  MAIN_DATA_CACHE_TLS: "true"
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
