apiVersion: storage.platform.io/v1alpha1
kind: AppWorkloadBucket
metadata:
  name: example-uploads
spec:
  region: us-east-1
  retentionDays: 30
  cors:
    enabled: true
    allowedOrigins: ["https://app.example.com"]
