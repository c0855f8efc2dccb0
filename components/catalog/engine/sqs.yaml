summary: An encrypted queue, standard or FIFO.
kind: queue
service: sqs
resources: [queues, queuepolicies, queueredrivepolicies]
maxName: 75
# No service that can be wired sends to a FIFO queue, whose ARN is longer.
arn: arn:{partition}:sqs:{region}:{account}:{name}
read: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes, sqs:GetQueueUrl]
write: [sqs:SendMessage]
writeOnly: [sqs:SendMessage, sqs:GetQueueAttributes, sqs:GetQueueUrl]
actions: [sqs:PurgeQueue]
options:
  fifo: {type: boolean, default: false, description: Keeps messages in order and drops those that repeat an earlier one's content.}
  visibilityTimeoutSeconds: {type: integer, default: 30, minimum: 1, maximum: 43200, description: How long a received message stays hidden.}
  deadLetter:
    description: Adds a second queue, which keeps for 14 days each message that was received maxReceives times (5 if unset) and not deleted.
    type: object
    x-kubernetes-map-type: atomic
    properties:
      maxReceives: {type: integer, minimum: 1, maximum: 1000}
frozen: [fifo]
provisioner:
  - resources: ["arn:{partition}:sqs:*:{account}:{prefix}-*"]
    actions: [sqs:CreateQueue, sqs:DeleteQueue, sqs:GetQueueAttributes, sqs:SetQueueAttributes, sqs:GetQueueUrl, sqs:ListQueueTags, sqs:TagQueue, sqs:UntagQueue]
template: |
  {{- $ending := ternary ".fifo" "" .spec.fifo }}
  {{- $name := print .name $ending }}
  {{- $arns := printf "arn:%s:sqs:%s:%s:" .partition .region .account }}
  {{- $urls := printf "%s/%s/" (.endpoint | default (printf "https://sqs.%s.%s" .region .domain)) .account }}
  {{- $hash := trunc -17 .name }}
  {{- $dead := and (hasKey .spec "deadLetter") (print (trimSuffix $hash .name | trunc 54 | trimSuffix "-") "-dlq" $hash $ending) }}
  arns: [{{ toJson (print $arns $name) }}{{ with $dead }}, {{ toJson (print $arns .) }}{{ end }}]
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
        tags: {{ toJson .tags }}
        {{- if .spec.fifo }}
        fifoQueue: true
        contentBasedDeduplication: true
        {{- end }}
    {{- if or .senders (not .lab) }}
    tls:
      kind: QueuePolicy
      needs: main
      # A lab speaks plain HTTP, so there the policy is only for the senders, and goes with them.
      disposable: {{ .lab }}
      forProvider:
        queueUrl: {{ toJson (print $urls $name) }}
        policy: {{ include "resourcePolicy" (dict "tls" (not .lab) "actions" (list "sqs:*") "arns" (list (print $arns $name))
          "senders" .senders "send" (list "sqs:SendMessage") "account" .account) }}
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
        {{- if .spec.fifo }}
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
      needs: main dead
      disposable: true
      forProvider:
        queueUrl: {{ toJson (print $urls $name) }}
        redrivePolicy: {{ dict "deadLetterTargetArn" (print $arns $dead) "maxReceiveCount" (int (.spec.deadLetter.maxReceives | default 5)) | toJson | toJson }}
    {{- end }}
