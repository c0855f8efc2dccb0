deploymentTemplate:
  spec:
    selector: {}
    template:
      metadata:
        annotations:
          k8s-lab.local/runtime-config: provider-aws
          prometheus.io/port: "8080"
          prometheus.io/scrape: "true"
        labels:
          k8s-lab.local/provider: aws
      spec:
        containers:
        - args:
          - --poll=1m
          - --max-reconcile-rate=100
          env:
          - name: AWS_EC2_METADATA_DISABLED
            value: "true"
          - name: AWS_ENDPOINT_URL
            value: http://localstack.localstack.svc.cluster.local:4566
          name: package-runtime
          readinessProbe:
            failureThreshold: 5
            periodSeconds: 1
            tcpSocket:
              port: 8080
            timeoutSeconds: 5
          resources:
            limits:
              cpu: "1"
              memory: 1Gi
            requests:
              cpu: 10m
              memory: 160Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            runAsGroup: 2000
            runAsNonRoot: true
            runAsUser: 2000
            seccompProfile:
              type: RuntimeDefault
          terminationMessagePolicy: FallbackToLogsOnError
        hostAliases:
        - hostnames:
          - 000000000000.localstack.localstack.svc.cluster.local
          ip: 10.96.0.7
        serviceAccountName: provider-aws
