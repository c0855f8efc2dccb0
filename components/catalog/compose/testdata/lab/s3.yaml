---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: access
    crossplane.io/external-name: resources
    platform.io/spec: 044124a3d289
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    policy: '{"Statement":[{"Action":["s3:GetObject","s3:GetObjectVersion","s3:ListBucket","s3:GetBucketLocation","s3:GetBucketCORS","s3:GetLifecycleConfiguration","s3:PutObject","s3:DeleteObject","s3:AbortMultipartUpload","s3:ListMultipartUploadParts"],"Condition":{"StringEquals":{"s3:ResourceAccount":"000000000000"}},"Effect":"Allow","Resource":["arn:aws:s3:::lab-app-main-data-6e8e99455a3cd10d","arn:aws:s3:::lab-app-main-data-6e8e99455a3cd10d/*"]}],"Version":"2012-10-17"}'
    role: lab-app-cc18fe64fb233480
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
    eks.amazonaws.com/role-arn: arn:aws:iam::000000000000:role/lab-app-cc18fe64fb233480
  name: app
  namespace: shop
---
apiVersion: v1
data:
  AWS_ACCESS_KEY_ID: cm9sZS5sYWItYXBwLWNjMThmZTY0ZmIyMzM0ODA=
  AWS_SECRET_ACCESS_KEY: dGVzdA==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: credentials
  name: app-credentials
  namespace: shop
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: main-data.encryption
    platform.io/spec: 025e847e99b8
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-main-data-6e8e99455a3cd10d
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
    platform.io/spec: 1aa3daae0b58
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-main-data-6e8e99455a3cd10d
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
    crossplane.io/external-name: lab-app-main-data-6e8e99455a3cd10d
    platform.io/spec: 5dd570802ba4
  name: lab-app-main-data-6e8e99455a3cd10d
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
    crossplane.io/composition-resource-name: main-data.private
    platform.io/spec: 4bb9a0495097
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: lab-app-main-data-6e8e99455a3cd10d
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
    platform.io/spec: d66c7a04846d
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-main-data-6e8e99455a3cd10d
    policy: '{"Statement":[{"Action":["s3:*"],"Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::lab-app-main-data-6e8e99455a3cd10d/.awslab-unused"],"Sid":"DenyPlainHTTP"}],"Version":"2012-10-17"}'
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
    platform.io/spec: 00239af94fc8
  name: lab-app-main-data-6e8e99455a3cd10d
  namespace: shop
spec:
  forProvider:
    bucket: lab-app-main-data-6e8e99455a3cd10d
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
    crossplane.io/external-name: lab-app-cc18fe64fb233480
    platform.io/spec: db9ffd51737a
  name: lab-app-cc18fe64fb233480
  namespace: shop
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.k8s-lab.local:aud":"sts.amazonaws.com","oidc.k8s-lab.local:sub":"system:serviceaccount:shop:app"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::000000000000:oidc-provider/oidc.k8s-lab.local"}}],"Version":"2012-10-17"}'
    forceDetachPolicies: true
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
apiVersion: v1
data:
  AWS_DEFAULT_REGION: us-east-1
  AWS_ENDPOINT_URL: http://localstack.localstack.svc.cluster.local:4566
  AWS_REGION: us-east-1
  MAIN_DATA_BUCKET_NAME: lab-app-main-data-6e8e99455a3cd10d
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: variables
  name: app-resources
  namespace: shop
