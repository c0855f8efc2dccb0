# This needs ElastiCache: real AWS, or LocalStack Pro.
apiVersion: storage.platform.io/v1alpha1
kind: AppWorkloadCache
metadata:
  name: example-sessions
spec:
  highAvailability: true
