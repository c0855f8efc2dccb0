replicas: 1
selector:
  matchLabels:
    app.kubernetes.io/name: traefik
strategy: {}
template:
  metadata:
    labels:
      app.kubernetes.io/name: traefik
  spec:
    containers:
    - args:
      - --entrypoints.awslab.address=:8000
      - --entrypoints.awslab.http.sanitizepath=false
      - --entrypoints.awslab.transport.respondingtimeouts.readtimeout=5m0s
      - --entrypoints.awslab.transport.lifecycle.gracetimeout=1s
      - --serverstransport.forwardingtimeouts.responseheadertimeout=5m0s
      - --entrypoints.traefik.address=:8080
      - --ping=true
      - --providers.providersthrottleduration=200ms
      - --providers.kubernetesingress=true
      - --providers.kubernetesingress.allowemptyservices=true
      - --providers.kubernetesingress.ingressclass=traefik
      - --providers.kubernetesingress.ingressendpoint.hostname=localhost
      - --global.checknewversion=false
      - --global.sendanonymoususage=false
      image: docker.io/library/traefik:v3.7.1
      name: traefik
      ports:
      - containerPort: 8000
        name: http
      readinessProbe:
        failureThreshold: 5
        httpGet:
          path: /ping
          port: 8080
        periodSeconds: 2
        timeoutSeconds: 10
      resources:
        limits:
          cpu: "1"
          memory: 512Mi
        requests:
          cpu: 10m
          memory: 64Mi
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
    serviceAccountName: awslab-traefik
