summary: A private, encrypted, versioned bucket.
kind: bucket
service: s3
resources: [buckets, bucketversionings, bucketpublicaccessblocks, bucketserversideencryptionconfigurations, bucketpolicies, bucketlifecycleconfigurations, bucketcorsconfigurations, bucketnotifications]
maxName: 63
holdsData: true
arn: arn:{partition}:s3:::{name}
sends: {option: notify, key: to, to: [sqs, sns], service: s3.amazonaws.com}
read: [s3:GetObject, s3:GetObjectVersion, s3:ListBucket, s3:GetBucketLocation, s3:GetBucketCORS, s3:GetLifecycleConfiguration]
write: [s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload, s3:ListMultipartUploadParts]
writeOnly: [s3:PutObject, s3:AbortMultipartUpload, s3:ListMultipartUploadParts, s3:GetBucketLocation]
actions: [s3:GetObjectTagging, s3:PutObjectTagging, s3:DeleteObjectTagging, s3:GetObjectVersionTagging, s3:GetObjectAttributes,
  s3:ListBucketVersions, s3:ListBucketMultipartUploads, s3:DeleteObject, s3:DeleteObjectVersion, s3:RestoreObject]
options:
  retentionDays:
    description: Objects expire after this many days, and their old versions after as many more.
    type: integer
    minimum: 1
    maximum: 36500
  cors:
    description: With enabled, browsers on allowedOrigins may read and upload.
    type: object
    properties:
      enabled: {type: boolean}
      allowedOrigins:
        type: array
        maxItems: 50
        items: {type: string, maxLength: 270, pattern: '^(\*|https?://(\*\.)?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?(:[0-9]{1,5})?)$'}
    x-kubernetes-validations:
      - rule: "!has(self.enabled) || !self.enabled || (has(self.allowedOrigins) && size(self.allowedOrigins) > 0)"
        message: list at least one of allowedOrigins, such as https://app.example.com
  notify:
    description: Tells a queue or topic of this Workload about each new object whose key has the prefix and the suffix.
    type: array
    maxItems: 10
    items:
      type: object
      required: [to]
      properties:
        to: {type: string, maxLength: 63}
        prefix: &filter {type: string, maxLength: 200, pattern: '^[A-Za-z0-9!_.()/-]+$'}
        suffix: *filter
    x-kubernetes-validations:
      - rule: >-
          self.all(a, self.exists_one(b,
          (!has(a.prefix) || !has(b.prefix) || a.prefix.startsWith(b.prefix) || b.prefix.startsWith(a.prefix)) &&
          (!has(a.suffix) || !has(b.suffix) || a.suffix.endsWith(b.suffix) || b.suffix.endsWith(a.suffix))))
        message: S3 refuses two items that can match one key; give them different prefixes or suffixes, or notify a topic that has several subscribers
provisioner:
  - resources: ["arn:{partition}:s3:::{prefix}-*"]
    # A bucket's ARN has no account. A bucket that does not exist yet may have none either.
    condition: {StringEqualsIfExists: {"s3:ResourceAccount": ["{account}"]}}
    actions: [s3:CreateBucket, s3:DeleteBucket, s3:ListBucket, s3:ListBucketVersions, s3:GetBucketAcl, s3:GetBucketCORS, s3:PutBucketCORS,
      s3:GetBucketWebsite, s3:GetBucketVersioning, s3:PutBucketVersioning, s3:GetAccelerateConfiguration, s3:GetBucketRequestPayment,
      s3:GetBucketLogging, s3:GetLifecycleConfiguration, s3:PutLifecycleConfiguration, s3:GetReplicationConfiguration,
      s3:GetEncryptionConfiguration, s3:PutEncryptionConfiguration, s3:GetBucketObjectLockConfiguration, s3:GetBucketPolicy,
      s3:PutBucketPolicy, s3:DeleteBucketPolicy, s3:GetBucketPublicAccessBlock, s3:PutBucketPublicAccessBlock,
      s3:GetBucketOwnershipControls, s3:PutBucketOwnershipControls, s3:GetBucketTagging, s3:PutBucketTagging, s3:ListTagsForResource,
      s3:TagResource, s3:UntagResource, s3:GetObject, s3:PutObject, s3:PutObjectAcl, s3:GetObjectTagging, s3:PutObjectTagging,
      s3:DeleteObject, s3:DeleteObjectVersion, s3:GetBucketNotification, s3:PutBucketNotification]
template: |
  {{- $arn := .arn }}
  arns: [{{ toJson $arn }}, {{ toJson (print $arn "/*") }}]
  # A bucket's ARN has no account, so a stranger could take its name once it is deleted.
  condition: {StringEquals: {"s3:ResourceAccount": {{ toJson .account }}}}
  env: {BUCKET_NAME: {{ toJson .name }}}
  parts:
    main:
      kind: Bucket
      externalName: {{ toJson .name }}
      # It counts only if the bucket may be deleted at all, and must be in place before that.
      forProvider: {forceDestroy: true, tags: {{ toJson .tags }}}
    private:
      kind: BucketPublicAccessBlock
      needs: main
      forProvider: {bucket: {{ toJson .name }}, blockPublicAcls: true, blockPublicPolicy: true, ignorePublicAcls: true, restrictPublicBuckets: true}
    encryption:
      kind: BucketServerSideEncryptionConfiguration
      needs: main
      forProvider:
        bucket: {{ toJson .name }}
        # AWS blocks SSE-C by itself, and the provider would write a rule that omits it again and again.
        rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}, blockedEncryptionTypes: [SSE-C]}]
    versioning:
      kind: BucketVersioning
      needs: main
      forProvider: {bucket: {{ toJson .name }}, versioningConfiguration: {status: Enabled}}
    tls:
      kind: BucketPolicy
      needs: main
      forProvider:
        bucket: {{ toJson .name }}
        # A lab speaks plain HTTP, so there the policy covers one unused key. It still replaces any other policy.
        {{- $arns := ternary (list (print $arn "/.awslab-unused")) (list $arn (print $arn "/*")) .lab }}
        {{- $more := include "denyNeighbours" (dict "entry" . "arns" $arns) | fromJson }}
        policy: {{ include "denyPlainHTTP" (dict "actions" (list "s3:*") "arns" $arns "more" $more) }}
    {{- with .spec.retentionDays }}
    lifecycle:
      kind: BucketLifecycleConfiguration
      needs: versioning
      # Left behind, it would go on deleting data.
      disposable: true
      forProvider:
        bucket: {{ toJson $.name }}
        rule:
          - id: retention
            status: Enabled
            filter: [{prefix: ""}]
            expiration: [{days: {{ int . }}}]
            noncurrentVersionExpiration: [{noncurrentDays: {{ int . }}}]
    {{- end }}
    {{- if dig "cors" "enabled" false .spec }}
    cors:
      kind: BucketCorsConfiguration
      needs: main
      disposable: true
      forProvider:
        bucket: {{ toJson .name }}
        corsRule:
          - allowedOrigins: {{ toJson (uniq .spec.cors.allowedOrigins) }}
            allowedMethods: [GET, HEAD, PUT, POST]
            allowedHeaders: ["*"]
            exposeHeaders: [ETag]
            maxAgeSeconds: 3600
    {{- end }}
    {{- with .spec.notify }}
    {{- $fields := dict "bucket" $.name }}
    {{- range $i, $item := . }}
      {{- $target := get $.targets .to }}
      {{- $block := ternary "queue" "topic" (contains ":sqs:" $target) }}
      {{- $rule := dict "id" (print .to "-" $i) (print $block "Arn") $target "events" (list "s3:ObjectCreated:*") }}
      {{- with .prefix }}{{ $_ := set $rule "filterPrefix" . }}{{ end }}
      {{- with .suffix }}{{ $_ := set $rule "filterSuffix" . }}{{ end }}
      {{- $_ := set $fields $block (append (get $fields $block | default list) $rule) }}
    {{- end }}
    notify:
      kind: BucketNotification
      needs: main
      # S3 refuses a target that it cannot send to yet.
      after: {{ toJson (keys $.targets) }}
      disposable: true
      forProvider: {{ toJson $fields }}
    {{- end }}
