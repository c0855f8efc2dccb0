apiVersion: platform.io/v1alpha1
kind: Workload
metadata:
  name: gitops-shop
spec:
  resources:
    uploads: {engine: s3, access: readwrite}
