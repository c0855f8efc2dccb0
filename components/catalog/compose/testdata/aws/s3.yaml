---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 78c3345e0e0c
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["s3:GetObject","s3:GetObjectVersion","s3:ListBucket","s3:GetBucketLocation","s3:GetBucketCORS","s3:GetLifecycleConfiguration","s3:PutObject","s3:DeleteObject","s3:AbortMultipartUpload","s3:ListMultipartUploadParts"],"Condition":{"Bool":{"aws:SecureTransport":"true"},"StringEquals":{"s3:ResourceAccount":"012345678901"}},"Effect":"Allow","Resource":["arn:aws:s3:::prod-app-main-data-681f41e8eaedf438","arn:aws:s3:::prod-app-main-data-681f41e8eaedf438/*"]}],"Version":"2012-10-17"}'
    role: prod-app-5aea7e271812786f
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: account-a172ce
    eks.amazonaws.com/role-arn: arn:aws:iam::012345678901:role/awslab/prod/prod-app-5aea7e271812786f
  name: app
  namespace: shop
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.encryption
    platform.io/spec: 15dd0daa7dd3
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-main-data-681f41e8eaedf438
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
    crossplane.io/composition-resource-name: main-data.lifecycle
    platform.io/spec: 01ac45e87922
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-main-data-681f41e8eaedf438
    region: us-east-1
    rule:
    - abortIncompleteMultipartUpload:
      - daysAfterInitiation: 7
      filter:
      - prefix: ""
      id: abandoned-uploads
      status: Enabled
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.main
    crossplane.io/external-name: prod-app-main-data-681f41e8eaedf438
    platform.io/spec: 4ed10753a50f
  name: prod-app-main-data-681f41e8eaedf438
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
    crossplane.io/composition-resource-name: main-data.private
    platform.io/spec: 4ab419f4aca2
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: prod-app-main-data-681f41e8eaedf438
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
    crossplane.io/composition-resource-name: main-data.tls
    platform.io/spec: 9348534cb912
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-main-data-681f41e8eaedf438
    policy: '{"Statement":[{"Action":["s3:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-main-data-681f41e8eaedf438","arn:aws:s3:::prod-app-main-data-681f41e8eaedf438/*"],"Sid":"DenyPlainHTTP"},{"Action":["s3:*"],"Condition":{"StringEquals":{"aws:PrincipalTag/awslab-prefix":["prod-app","prod-app-main"]}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-main-data-681f41e8eaedf438","arn:aws:s3:::prod-app-main-data-681f41e8eaedf438/*"],"Sid":"DenyOtherStacksByTag"},{"Action":["s3:*"],"Condition":{"ArnLike":{"aws:PrincipalArn":["arn:aws:iam::012345678901:role/awslab/prod-app/*","arn:aws:iam::012345678901:role/awslab/prod-app-main/*"]}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::prod-app-main-data-681f41e8eaedf438","arn:aws:s3:::prod-app-main-data-681f41e8eaedf438/*"],"Sid":"DenyOtherStacksByPath"}],"Version":"2012-10-17"}'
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
    crossplane.io/composition-resource-name: main-data.versioning
    platform.io/spec: 637b80a0c9bf
  name: prod-app-main-data-681f41e8eaedf438
  namespace: shop
spec:
  forProvider:
    bucket: prod-app-main-data-681f41e8eaedf438
    region: us-east-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-name: prod-app-5aea7e271812786f
    platform.io/spec: 8997111a7057
  name: prod-app-5aea7e271812786f
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.example.com/id/A:aud":"sts.amazonaws.com","oidc.example.com/id/A:sub":"system:serviceaccount:shop:app"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::012345678901:oidc-provider/oidc.example.com/id/A"}}],"Version":"2012-10-17"}'
    forceDetachPolicies: true
    path: /awslab/prod/
    permissionsBoundary: arn:aws:iam::012345678901:policy/boundary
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
apiVersion: v1
data:
  AWS_DEFAULT_REGION: us-east-1
  AWS_REGION: us-east-1
  MAIN_DATA_BUCKET_NAME: prod-app-main-data-681f41e8eaedf438
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
