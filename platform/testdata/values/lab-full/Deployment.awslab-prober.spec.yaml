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
        value: apigateway dynamodb elasticache iam kinesis kms lambda logs rds s3
          s3control sns sqs sts
      image: mirror.example.com/localstack/localstack-pro:4.14.0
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
