replicas: 1
selector:
  matchLabels:
    app.kubernetes.io/name: awslab-prober
strategy: {}
template:
  metadata:
    labels:
      app.kubernetes.io/name: awslab-prober
  spec:
    containers:
    - command:
      - python3
      - -u
      - -c
      - |
        <<components/providerconfig/prober.py>>
      - default
      - localstack
      env:
      - name: EMULATOR_SERVICES
        value: apigateway dynamodb iam kinesis kms lambda logs s3 s3control sns sqs
          sts
      image: docker.io/gresau/localstack-persist:4.14.0@sha256:02045e045f1f3868c3cadef78de2a7c048840f48ffd506babf4a36f42a4845ba
      name: prober
      resources:
        limits:
          cpu: 500m
          memory: 128Mi
        requests:
          cpu: 5m
          memory: 32Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      terminationMessagePolicy: FallbackToLogsOnError
    enableServiceLinks: false
    serviceAccountName: awslab-prober
