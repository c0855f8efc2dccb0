replicas: 1
selector:
  matchLabels:
    app.kubernetes.io/name: awslab-git
strategy: {}
template:
  metadata:
    labels:
      app.kubernetes.io/name: awslab-git
  spec:
    automountServiceAccountToken: false
    containers:
    - command:
      - git
      - -c
      - safe.directory=*
      - daemon
      - --reuseaddr
      - --export-all
      - --log-destination=none
      - --base-path=/srv
      image: mirror.example.com/argoproj/argocd:v3.2.11
      name: git
      readinessProbe:
        failureThreshold: 5
        periodSeconds: 1
        tcpSocket:
          port: 9418
        timeoutSeconds: 5
      resources:
        limits:
          cpu: "1"
          memory: 512Mi
        requests:
          cpu: 5m
          memory: 16Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          add:
          - DAC_OVERRIDE
          drop:
          - ALL
        runAsGroup: 0
        runAsUser: 0
        seccompProfile:
          type: RuntimeDefault
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /srv/local.git
        name: repository
        readOnly: true
    enableServiceLinks: false
    terminationGracePeriodSeconds: 1
    volumes:
    - hostPath:
        path: /repo
      name: repository
