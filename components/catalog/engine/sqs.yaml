summary: An encrypted queue, standard or FIFO.
kind: queue
service: sqs
resources: [queues, queuepolicies, queueredrivepolicies]
maxName: 75
# Nothing that can be wired sends to a FIFO queue, whose ARN may be longer.
arn: arn:{partition}:sqs:{region}:{account}:{name}
read: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes, sqs:GetQueueUrl]
write: [sqs:SendMessage, sqs:StartMessageMoveTask, sqs:ListMessageMoveTasks, sqs:CancelMessageMoveTask]
writeOnly: [sqs:SendMessage, sqs:GetQueueAttributes, sqs:GetQueueUrl]
actions: [sqs:PurgeQueue]
options:
  fifo: {type: boolean, default: false, description: Keeps messages in order and drops those that repeat an earlier one's content.}
  visibilityTimeoutSeconds: {type: integer, default: 30, minimum: 1, maximum: 43200, description: How long a received message stays hidden.}
  retentionSeconds: {type: integer, minimum: 60, maximum: 1209600, description: "How long a message is kept. If never set: as AWS has it, 4 days at first."}
  deadLetter:
    description: Adds a second queue, which keeps for 14 days each message that was received maxReceives times (5 if unset) and not deleted.
    type: object
    x-kubernetes-map-type: atomic
    properties:
      maxReceives: {type: integer, minimum: 1, maximum: 1000, description: How often a message is received before it moves.}
frozen: [fifo]
rules:
  - rule: "self.engine != 'sqs' || !has(self.existing) || self.existing.endsWith('.fifo') == (has(self.fifo) && self.fifo)"
    message: 'a FIFO queue''s name ends in .fifo, and no other''s; write the whole name in existing, and fifo: true only for such a one'
existingName: '^([A-Za-z0-9_-]{1,80}|[A-Za-z0-9_-]{1,75}[.]fifo)$'
provisioner:
  - resources: ["arn:{partition}:sqs:*:{account}:{prefix}-*"]
    actions: [sqs:CreateQueue, sqs:DeleteQueue, sqs:GetQueueAttributes, sqs:SetQueueAttributes, sqs:GetQueueUrl, sqs:ListQueueTags, sqs:TagQueue, sqs:UntagQueue]
existingArns: ["arn:{partition}:sqs:*:{account}:{name}"]
template: |
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- /* An entry that is renamed has the queue of the old one, whatever it says of fifo. */}}
  {{- $fifo := hasSuffix ".fifo" (dig "spec" "forProvider" "name" (ternary ".fifo" "" .spec.fifo) .observed) }}
  {{- if ne $fifo .spec.fifo }}
  conflict: {{ printf "the queue is %s, and SQS cannot change that; put the entry back as it was, and rename it again with fifo: %t" (ternary "FIFO" "standard" $fifo) $fifo | toJson }}
  {{- end }}
  {{- $ending := ternary ".fifo" "" $fifo }}
  {{- $name := ternary .name (print .name $ending) .existing }}
  {{- $arns := printf "arn:%s:sqs:%s:%s:" .partition .region .account }}
  {{- $urls := printf "%s/%s/" (.endpoint | default (printf "https://sqs.%s.%s" .region .domain)) .account }}
  {{- $hash := trunc -17 .ownName }}
  {{- $dead := and (hasKey .spec "deadLetter") (print (trimSuffix $hash .ownName | trunc 54 | trimSuffix "-") "-dlq" $hash $ending) }}
  arns: [{{ toJson (print $arns $name) }}{{ with $dead }}, {{ toJson (print $arns .) }}{{ end }}]
  {{- if not $dead }}
  needless: [sqs:StartMessageMoveTask, sqs:ListMessageMoveTasks, sqs:CancelMessageMoveTask]
  {{- end }}
  {{- if .existing }}
  replaces:
    {{- $policy := $seen.policy | default "" }}
    {{- if gt (len (regexFindAll `"Effect"` $policy -1)) (len (regexFindAll `"(DenyPlainHTTP|FromS3|FromSNS)"` $policy -1)) }}
    policy: a policy of its own
    {{- end }}
    {{- if and $dead $seen.redrivePolicy (not (contains $dead $seen.redrivePolicy)) }}
    redrivePolicy: {{ toJson $seen.redrivePolicy }}
    {{- end }}
    {{- with $seen.kmsMasterKeyId }}
    kmsMasterKeyId: {{ printf "the key %s, which a reader still needs for the messages that are there" . | toJson }}
    {{- end }}
  {{- end }}
  env:
    QUEUE_URL: {{ toJson (print $urls $name) }}
    QUEUE_ARN: {{ toJson (print $arns $name) }}
    {{- with $dead }}
    DLQ_URL: {{ toJson (print $urls .) }}
    DLQ_ARN: {{ toJson (print $arns .) }}
    {{- end }}
  parts:
    main:
      kind: Queue
      externalName: {{ toJson (print $urls $name) }}
      forProvider:
        name: {{ toJson $name }}
        sqsManagedSseEnabled: true
        visibilityTimeoutSeconds: {{ int .spec.visibilityTimeoutSeconds }}
        {{- with .spec.retentionSeconds }}
        messageRetentionSeconds: {{ int . }}
        {{- end }}
        {{- /* A queue has one kind of encryption, and a field that is left out would keep its value. */}}
        {{- if and .existing $seen.kmsMasterKeyId }}
        kmsMasterKeyId: ""
        {{- end }}
        tags: {{ toJson .tags }}
        {{- if $fifo }}
        fifoQueue: true
        contentBasedDeduplication: true
        {{- end }}
    # A lab speaks plain HTTP, so there the policy is only for the senders, and goes with them. It also replaces any other.
    {{- $always := or .existing (not .lab) }}
    {{- if or .senders $always }}
    tls:
      kind: QueuePolicy
      needs: main
      disposable: {{ not $always }}
      forProvider:
        queueUrl: {{ toJson (print $urls $name) }}
        policy: {{ include "resourcePolicy" (dict "tls" $always "actions" (list "sqs:*") "arns" (list (print $arns $name))
          "senders" .senders "send" (list "sqs:SendMessage") "account" .account) }}
    {{- end }}
    {{- range .topics }}
    {{- $from := print "from-" (sha256sum . | trunc 8) }}
    {{ $from }}:
      service: sns
      kind: TopicSubscription
      suffix: {{ $from }}
      needs: main tls
      disposable: true
      forProvider: {topicArn: {{ toJson . }}, protocol: sqs, endpoint: {{ toJson $.arn }}, rawMessageDelivery: true}
    {{- end }}
    {{- if $dead }}
    dead:
      kind: Queue
      suffix: dlq
      externalName: {{ toJson (print $urls $dead) }}
      forProvider:
        name: {{ toJson $dead }}
        sqsManagedSseEnabled: true
        messageRetentionSeconds: 1209600
        redriveAllowPolicy: {{ dict "redrivePermission" "byQueue" "sourceQueueArns" (list (print $arns $name)) | toJson | toJson }}
        tags: {{ toJson .tags }}
        {{- if $fifo }}
        fifoQueue: true
        contentBasedDeduplication: true
        {{- end }}
    {{- if not .lab }}
    dead-tls:
      kind: QueuePolicy
      suffix: dlq
      needs: dead
      forProvider:
        queueUrl: {{ toJson (print $urls $dead) }}
        policy: {{ include "denyPlainHTTP" (dict "actions" (list "sqs:*") "arns" (list (print $arns $dead))) }}
    {{- end }}
    redrive:
      kind: QueueRedrivePolicy
      writes: redrivePolicy
      needs: main dead
      disposable: true
      forProvider:
        queueUrl: {{ toJson (print $urls $name) }}
        redrivePolicy: {{ dict "deadLetterTargetArn" (print $arns $dead) "maxReceiveCount" (int (.spec.deadLetter.maxReceives | default 5)) | toJson | toJson }}
    {{- end }}
