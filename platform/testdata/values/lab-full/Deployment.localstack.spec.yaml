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
      - name: LOCALSTACK_AUTH_TOKEN
        valueFrom:
          secretKeyRef:
            key: token
            name: localstack-auth
      - name: AWSLAB_TOKEN_REVISION
        value: a1f1aa8e
      - name: DOCKER_HOST
        value: tcp://localhost:2376
      - name: DOCKER_TLS_VERIFY
        value: "1"
      - name: DOCKER_CERT_PATH
        value: /opt/docker/tls/client
      - name: OVERRIDE_IN_DOCKER
        value: "1"
      - name: HOSTNAME_FROM_LAMBDA
        valueFrom:
          fieldRef:
            fieldPath: status.podIP
      image: mirror.example.com/localstack/localstack-pro:4.14.0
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
      - mountPath: /opt/docker/tls
        name: docker-tls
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
      image: mirror.example.com/localstack/localstack-pro:4.14.0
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
    - env:
      - name: DOCKER_TLS_CERTDIR
        value: /opt/docker/tls
      image: mirror.example.com/library/docker:28.5.1-dind
      name: docker
      resources:
        limits:
          cpu: "2"
          memory: 2Gi
        requests:
          cpu: 50m
          memory: 128Mi
      restartPolicy: Always
      securityContext:
        privileged: true
      startupProbe:
        exec:
          command:
          - docker
          - --host=unix:///var/run/docker.sock
          - info
        failureThreshold: 60
        periodSeconds: 2
        timeoutSeconds: 10
      volumeMounts:
      - mountPath: /opt/docker/tls
        name: docker-tls
      - mountPath: /var/lib/docker
        name: docker-data
    terminationGracePeriodSeconds: 60
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: localstack-data
    - emptyDir: {}
      name: docker-tls
    - emptyDir: {}
      name: docker-data
