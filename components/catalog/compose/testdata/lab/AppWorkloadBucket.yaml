---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: lab-app-82de0fcfece2f3aa-653932
    platform.io/spec: 83c1d2e2411b
  name: lab-app-82de0fcfece2f3aa-653932
  namespace: shop
spec:
  forProvider:
    policyArn: arn:aws:iam::000000000000:policy/lab-app-82de0fcfece2f3aa
    role: lab-app-cc18fe64fb233480
  managementPolicies:
  - '*'
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-name: lab-app-82de0fcfece2f3aa
    platform.io/spec: 630ce2346532
  name: lab-app-82de0fcfece2f3aa
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["s3:GetObject","s3:GetObjectVersion","s3:ListBucket","s3:GetBucketLocation","s3:GetBucketCORS","s3:GetLifecycleConfiguration","s3:PutObject","s3:DeleteObject","s3:AbortMultipartUpload","s3:ListMultipartUploadParts"],"Condition":{"StringEquals":{"s3:ResourceAccount":"000000000000"}},"Effect":"Allow","Resource":["arn:aws:s3:::lab-app-82de0fcfece2f3aa","arn:aws:s3:::lab-app-82de0fcfece2f3aa/*"]}],"Version":"2012-10-17"}'
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketCorsConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3.cors
    platform.io/disposable: "true"
    platform.io/spec: a7e4d4a5ef96
  name: lab-app-82de0fcfece2f3aa
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-82de0fcfece2f3aa
    corsRule:
    - allowedHeaders:
      - '*'
      allowedMethods:
      - GET
      - HEAD
      - PUT
      - POST
      allowedOrigins:
      - https://app.example.com
      exposeHeaders:
      - ETag
      maxAgeSeconds: 3600
    region: us-east-1
  managementPolicies:
  - '*'
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3.encryption
    platform.io/spec: 98568ab0b1cd
  name: lab-app-82de0fcfece2f3aa
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-82de0fcfece2f3aa
    region: us-east-1
    rule:
    - applyServerSideEncryptionByDefault:
        sseAlgorithm: AES256
      blockedEncryptionTypes:
      - SSE-C
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3.lifecycle
    platform.io/disposable: "true"
    platform.io/spec: 270c3c6929cb
  name: lab-app-82de0fcfece2f3aa
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-82de0fcfece2f3aa
    region: us-east-1
    rule:
    - expiration:
      - days: 30
      filter:
      - prefix: ""
      id: retention
      noncurrentVersionExpiration:
      - noncurrentDays: 30
      status: Enabled
    - abortIncompleteMultipartUpload:
      - daysAfterInitiation: 7
      filter:
      - prefix: ""
      id: abandoned-uploads
      status: Enabled
  managementPolicies:
  - '*'
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3.main
    crossplane.io/external-name: lab-app-82de0fcfece2f3aa
    platform.io/spec: 5dd570802ba4
  name: lab-app-82de0fcfece2f3aa
  namespace: shop
spec:
  forProvider:
    forceDestroy: true
    region: us-east-1
    tags:
      awslab-prefix: lab
      cost-center: "42"
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3.private
    platform.io/spec: 43b041e5d3e8
  name: lab-app-82de0fcfece2f3aa
  namespace: shop
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: lab-app-82de0fcfece2f3aa
    ignorePublicAcls: true
    region: us-east-1
    restrictPublicBuckets: true
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3.tls
    platform.io/spec: ca51b0ddf9e9
  name: lab-app-82de0fcfece2f3aa
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-82de0fcfece2f3aa
    policy: '{"Statement":[{"Action":["s3:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::lab-app-82de0fcfece2f3aa/.awslab-unused"],"Sid":"DenyPlainHTTP"}],"Version":"2012-10-17"}'
    region: us-east-1
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3.versioning
    platform.io/spec: 18a77b1861e9
  name: lab-app-82de0fcfece2f3aa
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-82de0fcfece2f3aa
    region: us-east-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
