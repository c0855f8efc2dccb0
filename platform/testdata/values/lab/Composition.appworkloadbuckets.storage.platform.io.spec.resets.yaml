eks/PodIdentityAssociation:
  disableSessionTags: null
  targetRoleArn: null
iam/Policy:
  delayAfterPolicyCreationInMs: null
iam/Role:
  description: null
  forceDetachPolicies: null
  maxSessionDuration: null
  permissionsBoundary: null
s3/Bucket:
  forceDestroy: null
s3/BucketCorsConfiguration: {}
s3/BucketLifecycleConfiguration:
  rule:
    abortIncompleteMultipartUpload:
      daysAfterInitiation: null
    expiration:
      date: null
      days: null
      expiredObjectDeleteMarker: null
    filter:
      and:
        objectSizeGreaterThan: null
        objectSizeLessThan: null
        prefix: null
        tags: null
      objectSizeGreaterThan: null
      objectSizeLessThan: null
      prefix: null
      tag:
        key: null
        value: null
    id: null
    noncurrentVersionExpiration:
      newerNoncurrentVersions: null
      noncurrentDays: null
    noncurrentVersionTransition:
      newerNoncurrentVersions: null
      noncurrentDays: null
      storageClass: null
    prefix: null
    status: null
    transition:
      date: null
      days: null
      storageClass: null
  transitionDefaultMinimumObjectSize: null
s3/BucketNotification:
  eventbridge: null
  lambdaFunction:
    events: null
    filterPrefix: null
    filterSuffix: null
    id: null
    lambdaFunctionArn: null
  queue:
    events: null
    filterPrefix: null
    filterSuffix: null
    id: null
    queueArn: null
  topic:
    events: null
    filterPrefix: null
    filterSuffix: null
    id: null
    topicArn: null
s3/BucketPolicy: {}
s3/BucketPublicAccessBlock:
  blockPublicAcls: null
  blockPublicPolicy: null
  ignorePublicAcls: null
  restrictPublicBuckets: null
s3/BucketServerSideEncryptionConfiguration: {}
s3/BucketVersioning: {}
