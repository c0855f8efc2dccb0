---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-name: prod-app-a69c15f15455d815
    platform.io/spec: ddf8e321f064
  name: prod-app-a69c15f15455d815
  namespace: shop
spec:
  forProvider:
    path: /awslab/prod/
    policy: '{"Statement":[{"Action":["s3:GetObject","s3:GetObjectVersion","s3:ListBucket","s3:GetBucketLocation","s3:GetBucketCORS","s3:GetLifecycleConfiguration","s3:PutObject","s3:DeleteObject","s3:AbortMultipartUpload","s3:ListMultipartUploadParts"],"Condition":{"Bool":{"aws:SecureTransport":"true"},"StringEquals":{"s3:ResourceAccount":"012345678901"}},"Effect":"Allow","Resource":["arn:aws:s3:::prod-app-a69c15f15455d815","arn:aws:s3:::prod-app-a69c15f15455d815/*"]}],"Version":"2012-10-17"}'
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
      namespace: shop
      team: retail
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: prod-app-a69c15f15455d815-69ed79
    platform.io/spec: d13ad5d2f80e
  name: prod-app-a69c15f15455d815-69ed79
  namespace: shop
spec:
  forProvider:
    policyArn: arn:aws:iam::012345678901:policy/awslab/prod/prod-app-a69c15f15455d815
    role: prod-app-5aea7e271812786f
  managementPolicies:
  - '*'
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketCorsConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3.cors
    platform.io/disposable: "true"
    platform.io/spec: 8f195139bdbd
  name: prod-app-a69c15f15455d815
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-a69c15f15455d815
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
    platform.io/spec: 366e9a3eb04c
  name: prod-app-a69c15f15455d815
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-a69c15f15455d815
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
    platform.io/spec: d8fe0af9583a
  name: prod-app-a69c15f15455d815
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-a69c15f15455d815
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
    crossplane.io/external-name: prod-app-a69c15f15455d815
    platform.io/spec: 4ed10753a50f
  name: prod-app-a69c15f15455d815
  namespace: shop
spec:
  forProvider:
    forceDestroy: true
    region: us-east-1
    tags:
      awslab-prefix: prod
      cost-center: "42"
      environment: prod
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
    platform.io/spec: 8321004ab910
  name: prod-app-a69c15f15455d815
  namespace: shop
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: prod-app-a69c15f15455d815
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
    platform.io/spec: a333e5b59d82
  name: prod-app-a69c15f15455d815
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-a69c15f15455d815
    policy: '{"Statement":[{"Action":["s3:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-a69c15f15455d815","arn:aws:s3:::prod-app-a69c15f15455d815/*"],"Sid":"DenyPlainHTTP"},{"Action":["s3:*"],"Condition":{"StringEquals":{"aws:PrincipalTag/awslab-prefix":["prod-app"]}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-a69c15f15455d815","arn:aws:s3:::prod-app-a69c15f15455d815/*"],"Sid":"DenyOtherStacksByTag"},{"Action":["s3:*"],"Condition":{"ArnLike":{"aws:PrincipalArn":["arn:aws:iam::012345678901:role/awslab/prod-app/*"]}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-a69c15f15455d815","arn:aws:s3:::prod-app-a69c15f15455d815/*"],"Sid":"DenyOtherStacksByPath"}],"Version":"2012-10-17"}'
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
    platform.io/spec: cff364da7c4d
  name: prod-app-a69c15f15455d815
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-a69c15f15455d815
    region: us-east-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
