replicas: 1
selector:
  matchLabels:
    app.kubernetes.io/name: localstack
strategy:
  type: Recreate
template:
  metadata:
    labels:
      app.kubernetes.io/name: localstack
  spec:
    automountServiceAccountToken: false
    containers:
    - env:
      - name: DEBUG
        value: "0"
      - name: LOCALSTACK_HOST
        value: localstack.localstack.svc.cluster.local:4566
      - name: SQS_ENDPOINT_STRATEGY
        value: "off"
      - name: PERSISTENCE
        value: "1"
      - name: PERSIST_BASE_DIR
        value: /var/lib/localstack/persisted
      - name: SNAPSHOT_FLUSH_INTERVAL
        value: "1"
      - name: PERSIST_FREQUENCY
        value: "1"
      - name: SHUTDOWN_TIMEOUT
        value: "55"
      - name: LAMBDA_IGNORE_ARCHITECTURE
        value: "1"
      - name: DNS_ADDRESS
        value: "0"
      - name: DISABLE_EVENTS
        value: "1"
      - name: SKIP_SSL_CERT_DOWNLOAD
        value: "1"
      image: docker.io/gresau/localstack-persist:4.14.0@sha256:02045e045f1f3868c3cadef78de2a7c048840f48ffd506babf4a36f42a4845ba
      livenessProbe:
        failureThreshold: 6
        httpGet:
          path: /_localstack/health
          port: 4566
        periodSeconds: 20
        timeoutSeconds: 10
      name: localstack
      ports:
      - containerPort: 4566
        name: http
      readinessProbe:
        failureThreshold: 5
        httpGet:
          path: /_localstack/health
          port: 4566
        periodSeconds: 2
        timeoutSeconds: 10
      resources:
        limits:
          cpu: "1"
          memory: 2Gi
        requests:
          cpu: 200m
          memory: 512Mi
      startupProbe:
        failureThreshold: 300
        httpGet:
          path: /_localstack/health
          port: 4566
        periodSeconds: 1
        timeoutSeconds: 10
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /var/lib/localstack
        name: data
    enableServiceLinks: false
    initContainers:
    - command:
      - sh
      - -c
      - |-
        cd /var/lib/localstack
        if [ -n "$EPOCH" ] && [ "$EPOCH" != "$(cat .epoch 2>/dev/null)" ]; then
          rm -rf ./* ./.[!.]* && echo "$EPOCH" > .epoch
        fi
      env:
      - name: EPOCH
        valueFrom:
          fieldRef:
            fieldPath: metadata.annotations['k8s-lab.local/reset-epoch']
      image: docker.io/gresau/localstack-persist:4.14.0@sha256:02045e045f1f3868c3cadef78de2a7c048840f48ffd506babf4a36f42a4845ba
      name: reset
      resources:
        limits:
          cpu: "1"
          memory: 2Gi
        requests:
          cpu: 200m
          memory: 512Mi
      volumeMounts:
      - mountPath: /var/lib/localstack
        name: data
    terminationGracePeriodSeconds: 60
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: localstack-data
