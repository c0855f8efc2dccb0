apiVersion: platform.io/v1alpha1
kind: Workload
metadata: {name: orders, namespace: shop}
spec:
  resources:
    uploads: {engine: s3, access: readwrite, notify: [{to: incoming, prefix: new/}], grants: [{workload: reports, access: read}]}
    incoming: {engine: sqs, access: readwrite, deadLetter: {maxReceives: 5}}
    events: {engine: sns, access: readwrite, subscribers: [audit]}
    audit: {engine: sqs}
    carts: {engine: dynamodb, access: readwrite, ttl: expiresAt, indexes: {byUser: {partitionKey: userId}}}
    api-key: {engine: secret}
    theme: {engine: parameter, value: dark}
    db: {engine: postgres, access: readwrite}
---
apiVersion: platform.io/v1alpha1
kind: Workload
metadata: {name: reports, namespace: shop}
spec:
  uses:
    files: {workload: orders, resource: uploads, access: read}
