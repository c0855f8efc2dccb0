---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: redis.address
    platform.io/spec: b205df705384
  name: lab-app-472459dfdf80c736
  namespace: shop
spec:
  ports:
  - port: 6379
  selector:
    platform.io/server: lab-app-472459dfdf80c736
---
apiVersion: v1
data:
  ca.crt: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  tls.crt: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  tls.key: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: redis.certificate
  name: lab-app-472459dfdf80c736-tls
  namespace: shop
---
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: ReplicationGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: redis.main
    crossplane.io/external-name: lab-app-472459dfdf80c736
    platform.io/spec: e8dd27f84c69
  name: lab-app-472459dfdf80c736
  namespace: shop
spec:
  forProvider:
    applyImmediately: true
    atRestEncryptionEnabled: "true"
    authTokenSecretRef:
      key: password
      name: app-conn
    automaticFailoverEnabled: true
    description: lab-app-472459dfdf80c736
    engine: redis
    engineVersion: "7.1"
    finalSnapshotIdentifier: lab-app-472459dfdf80c736-final-33a6eed5
    multiAzEnabled: true
    nodeType: cache.t4g.small
    numCacheClusters: 2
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
  host: bGFiLWFwcC00NzI0NTlkZmRmODBjNzM2LnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw=
  password: Z2VuZXJhdGVkLWluLXRoZS1jbHVzdGVy
  port: NjM3OQ==
  url: cmVkaXNzOi8vZGVmYXVsdDpnZW5lcmF0ZWQtaW4tdGhlLWNsdXN0ZXJAbGFiLWFwcC00NzI0NTlkZmRmODBjNzM2LnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw6NjM3OQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: redis.secret
  name: app-conn
  namespace: shop
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    crossplane.io/composition-resource-name: redis.server
    platform.io/spec: 3797df30a16d
  name: lab-app-472459dfdf80c736
  namespace: shop
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      platform.io/server: lab-app-472459dfdf80c736
  serviceName: lab-app-472459dfdf80c736
  template:
    metadata:
      annotations:
        platform.io/certificate: 6f8b01257979
        platform.io/password-generation: "0"
      labels:
        platform.io/server: lab-app-472459dfdf80c736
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
              name: app-conn
        - name: TLS_CERT
          valueFrom:
            secretKeyRef:
              key: tls.crt
              name: lab-app-472459dfdf80c736-tls
        - name: TLS_KEY
          valueFrom:
            secretKeyRef:
              key: tls.key
              name: lab-app-472459dfdf80c736-tls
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
        platform.io/entry: ""
        platform.io/kind: AppWorkloadCache
        platform.io/name: app
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
