summary: An encrypted on-demand stream.
kind: stream
service: kinesis
resources: [streams]
maxName: 80
read: [kinesis:GetRecords, kinesis:GetShardIterator, kinesis:DescribeStream, kinesis:DescribeStreamSummary, kinesis:ListShards]
write: [kinesis:PutRecord, kinesis:PutRecords]
writeOnly: [kinesis:PutRecord, kinesis:PutRecords, kinesis:DescribeStreamSummary, kinesis:ListShards]
options:
  retentionHours: {type: integer, default: 24, minimum: 24, maximum: 8760, description: How long records are kept.}
existingName: '^[A-Za-z0-9_.-]{1,128}$'
provisioner:
  - resources: ["arn:{partition}:kinesis:*:{account}:stream/{prefix}-*"]
    actions: [kinesis:CreateStream, kinesis:DeleteStream, kinesis:DescribeStreamSummary, kinesis:StartStreamEncryption, kinesis:UpdateShardCount,
      kinesis:IncreaseStreamRetentionPeriod, kinesis:DecreaseStreamRetentionPeriod, kinesis:UpdateStreamMode, kinesis:EnableEnhancedMonitoring,
      kinesis:DisableEnhancedMonitoring, kinesis:ListTagsForStream, kinesis:AddTagsToStream, kinesis:RemoveTagsFromStream]
  - resources: ["*"]
    actions: [kinesis:DescribeLimits]
existingArns: ["arn:{partition}:kinesis:*:{account}:stream/{name}"]
template: |
  arns: [{{ toJson (printf "arn:%s:kinesis:%s:%s:stream/%s" .partition .region .account .name) }}]
  env: {STREAM_NAME: {{ toJson .name }}}
  parts:
    main:
      kind: Stream
      externalName: {{ toJson .name }}
      forProvider:
        {{- /* A stream that is taken over keeps its shards, and what they cost. */}}
        {{- with and .existing (dig "status" "atProvider" "shardCount" 0 .observed) }}
        streamModeDetails: {streamMode: PROVISIONED}
        shardCount: {{ int . }}
        {{- else }}
        streamModeDetails: {streamMode: ON_DEMAND}
        {{- end }}
        encryptionType: KMS
        kmsKeyId: alias/aws/kinesis
        retentionPeriod: {{ int .spec.retentionHours }}
        tags: {{ toJson .tags }}
