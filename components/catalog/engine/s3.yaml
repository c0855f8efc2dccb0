summary: A private, encrypted, versioned bucket.
kind: bucket
service: s3
resources: [buckets, bucketversionings, bucketpublicaccessblocks, bucketserversideencryptionconfigurations, bucketpolicies, bucketlifecycleconfigurations, bucketcorsconfigurations, bucketnotifications]
maxName: 63
holdsData: true
notStored: [forceDestroy]
existingArns: ["arn:{partition}:s3:::{name}", "arn:{partition}:s3:::{name}/*"]
existingName: '^[A-Za-z0-9_.-]{3,}$'
arn: arn:{partition}:s3:::{name}
sends: {option: notify, key: to, to: [sqs, sns], service: s3.amazonaws.com}
read: [s3:GetObject, s3:GetObjectVersion, s3:ListBucket, s3:GetBucketLocation, s3:GetBucketCORS, s3:GetLifecycleConfiguration]
write: [s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload, s3:ListMultipartUploadParts]
writeOnly: [s3:PutObject, s3:AbortMultipartUpload, s3:ListMultipartUploadParts, s3:GetBucketLocation]
actions: [s3:GetObjectTagging, s3:PutObjectTagging, s3:DeleteObjectTagging, s3:GetObjectVersionTagging, s3:GetObjectAttributes,
  s3:ListBucketVersions, s3:ListBucketMultipartUploads, s3:DeleteObject, s3:DeleteObjectVersion, s3:RestoreObject, s3:ListBucket,
  s3:PutObjectVersionTagging, s3:DeleteObjectVersionTagging, s3:GetObjectVersionAttributes]
options:
  retentionDays:
    description: Objects expire after this many days, and their old versions after as many more unless oldVersionDays is set.
    type: integer
    minimum: 1
    maximum: 36500
  oldVersionDays:
    description: An object's old versions expire this many days after they were replaced or deleted. Current ones stay.
    type: integer
    minimum: 1
    maximum: 36500
  cors:
    description: With enabled, browsers on allowedOrigins may read and upload.
    type: object
    properties:
      enabled: {type: boolean, description: Whether the bucket has a CORS rule.}
      allowedOrigins:
        description: Origins such as https://app.example.com.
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
        to: {type: string, maxLength: 63, description: The entry of the queue or topic.}
        prefix: {type: string, maxLength: 200, pattern: &filter '^[A-Za-z0-9!_.()/-]+$', description: How the key must start.}
        suffix: {type: string, maxLength: 200, pattern: *filter, description: How the key must end.}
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
  whenMissing: {{ ternary "S3 cannot bring a bucket back, so make one of that name and copy a backup into it" "" (not (empty (dig "status" "atProvider" "id" "" .observed))) | toJson }}
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- $theirRules := list }}
  {{- range $seen.lifecycleRule }}{{ if ne (toString .id) "abandoned-uploads" }}{{ $theirRules = append $theirRules .id }}{{ end }}{{ end }}
  {{- $expires := or .spec.retentionDays .spec.oldVersionDays }}
  {{- /* A lab speaks plain HTTP, so there the policy covers one unused key. It still replaces any other policy. */}}
  {{- $arns := ternary (list (print $arn "/.awslab-unused")) (list $arn (print $arn "/*")) .lab }}
  {{- $more := include "denyNeighbours" (dict "entry" . "arns" $arns) | fromJson }}
  {{- $policy := include "denyPlainHTTP" (dict "actions" (list "s3:*") "arns" $arns "more" $more) }}
  {{- if .existing }}
  replaces:
    {{- $statements := dig "Statement" list (fromJson ($seen.policy | default "{}")) }}
    {{- $theirs := list }}
    {{- range ternary (list $statements) $statements (kindIs "map" $statements) }}
      {{- if not (has .Sid (list "DenyPlainHTTP" "DenyOtherStacksByTag" "DenyOtherStacksByPath")) }}{{ $theirs = append $theirs . }}{{ end }}
    {{- end }}
    {{- with $theirs }}
    policy: {{ toJson . | toJson }}
    {{- end }}
    {{- if and $expires $theirRules }}
    lifecycle: {{ print "the rules " (join ", " $theirRules) | toJson }}
    {{- end }}
    {{- $encryption := dig "serverSideEncryptionConfiguration" "rule" "applyServerSideEncryptionByDefault" dict $seen }}
    {{- if hasPrefix "aws:kms" (toString $encryption.sseAlgorithm) }}
    key: {{ $encryption.kmsMasterKeyId | default "aws/s3" | toJson }}
    {{- end }}
    {{- if contains "/groups/global/" (toJson $seen.grant) }}
    publicAccess: its ACL lets anyone in
    {{- end }}
    {{- if and (dig "cors" "enabled" false .spec) $seen.corsRule }}
    cors: {{ toJson $seen.corsRule | toJson }}
    {{- end }}
    {{- $told := pick (dig "notified" "status" "atProvider" dict .parts) "queue" "topic" "lambdaFunction" "eventbridge" }}
    {{- range $field, $value := $told }}{{ if not $value }}{{ $_ := unset $told $field }}{{ end }}{{ end }}
    {{- if and .spec.notify $told }}
    notifications: {{ toJson $told | toJson }}
    {{- end }}
  {{- end }}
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
        policy: {{ $policy }}
    {{- /* A bucket has one list of rules. For abandoned uploads alone, the catalog does not replace someone else's. */}}
    {{- if or $expires .parts.lifecycle (not $theirRules) }}
    lifecycle:
      kind: BucketLifecycleConfiguration
      needs: versioning
      writes: lifecycle
      {{- /* An expiry that was taken away counts for as long as AWS shows it. */}}
      {{- $expiring := $expires }}
      {{- range dig "lifecycle" "status" "atProvider" "rule" list .parts }}
        {{- if has .id (list "retention" "old-versions") }}{{ $expiring = true }}{{ end }}
      {{- end }}
      # Left behind, an expiry would go on deleting data. With none, rules that someone adds later are left alone.
      disposable: {{ not (empty $expiring) }}
      idle: {{ not $expiring }}
      forProvider:
        bucket: {{ toJson .name }}
        rule:
          {{- if $expires }}
          - id: {{ ternary "old-versions" "retention" (empty .spec.retentionDays) }}
            status: Enabled
            filter: [{prefix: ""}]
            {{- with .spec.retentionDays }}
            expiration: [{days: {{ int . }}}]
            {{- end }}
            noncurrentVersionExpiration: [{noncurrentDays: {{ int (.spec.oldVersionDays | default .spec.retentionDays) }}}]
          {{- end }}
          - {id: abandoned-uploads, status: Enabled, filter: [{prefix: ""}], abortIncompleteMultipartUpload: [{daysAfterInitiation: 7}]}
    {{- end }}
    {{- if dig "cors" "enabled" false .spec }}
    cors:
      kind: BucketCorsConfiguration
      writes: cors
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
    {{- /* Once the part has its name it needs no late initialisation, which would bring back a list that has gone. */}}
    {{- $named := dig "notify" "metadata" "annotations" "crossplane.io/external-name" "" $.parts }}
    {{- $fields := merge (dict "bucket" $.name) (ternary dict (dict "queue" list "topic" list) (empty $named)) }}
    {{- range $i, $item := . }}
      {{- $target := get $.targets .to }}
      {{- $block := ternary "queue" "topic" (contains ":sqs:" $target) }}
      {{- $rule := dict "id" (print .to "-" $i) (print $block "Arn") $target "events" (list "s3:ObjectCreated:*") }}
      {{- with .prefix }}{{ $_ := set $rule "filterPrefix" . }}{{ end }}
      {{- with .suffix }}{{ $_ := set $rule "filterSuffix" . }}{{ end }}
      {{- $_ := set $fields $block (append (get $fields $block | default list) $rule) }}
    {{- end }}
    {{- if and $.existing (not $.parts.notify) (not $.imagined) }}
    notified: {kind: BucketNotification, suffix: before, peek: true, needs: main, externalName: {{ toJson $.name }}, forProvider: {bucket: {{ toJson $.name }}}}
    {{- end }}
    notify:
      kind: BucketNotification
      externalName: {{ toJson $named }}
      writes: notifications
      needs: main
      # S3 refuses a target that it cannot send to yet.
      after: {{ toJson (keys $.targets) }}
      disposable: true
      forProvider: {{ toJson $fields }}
    {{- end }}
