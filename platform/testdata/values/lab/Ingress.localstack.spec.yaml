rules:
- host: localstack.k8s-lab.local
  http:
    paths:
    - backend:
        service:
          name: localstack
          port:
            name: http
      path: /
      pathType: Prefix
- host: localhost
  http:
    paths:
    - backend:
        service:
          name: localstack
          port:
            name: http
      path: /
      pathType: Prefix
- host: host.docker.internal
  http:
    paths:
    - backend:
        service:
          name: localstack
          port:
            name: http
      path: /
      pathType: Prefix
- host: localhost.localstack.cloud
  http:
    paths:
    - backend:
        service:
          name: localstack
          port:
            name: http
      path: /
      pathType: Prefix
- host: '*.localhost.localstack.cloud'
  http:
    paths:
    - backend:
        service:
          name: localstack
          port:
            name: http
      path: /
      pathType: Prefix
- host: '*.s3.localhost.localstack.cloud'
  http:
    paths:
    - backend:
        service:
          name: localstack
          port:
            name: http
      path: /
      pathType: Prefix
- host: '*.0.0.1'
  http:
    paths:
    - backend:
        service:
          name: localstack
          port:
            name: http
      path: /
      pathType: Prefix
