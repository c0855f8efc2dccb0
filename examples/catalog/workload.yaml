# An application's resources. Its pods run as ServiceAccount example-shop, and
# take their variables from ConfigMap example-shop-resources.
apiVersion: platform.io/v1alpha1
kind: Workload
metadata:
  name: example-shop
  labels:
    cost-center: retail
spec:
  resources:
    uploads: {engine: s3, access: readwrite}
    orders: {engine: sqs, access: readwrite}
    payments: {engine: sqs, access: readwrite, fifo: true}
    alerts: {engine: sns, access: readwrite}
    carts: {engine: dynamodb, access: readwrite}
    events: {engine: kinesis, kind: stream, access: readwrite}
