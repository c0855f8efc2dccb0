# The free LocalStack has no RDS, so a lab on it refuses these.
apiVersion: platform.example.com/v1alpha1
kind: PostgresInstance
metadata:
  name: example-reports
spec:
  storageGB: 50
  size: small
  version: "16"
---
apiVersion: storage.platform.io/v1alpha1
kind: AppWorkloadDatabase
metadata:
  name: example-ledger
spec:
  size: medium
