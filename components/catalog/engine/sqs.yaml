summary: An encrypted queue, standard or FIFO.
kind: queue
service: sqs
resources: [queues, queuepolicies]
maxName: 75
read: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes, sqs:GetQueueUrl]
write: [sqs:SendMessage]
options:
  fifo: {type: boolean, default: false, description: Keeps messages in order and drops those that repeat an earlier one's content.}
  visibilityTimeoutSeconds: {type: integer, default: 30, minimum: 1, maximum: 43200, description: How long a received message stays hidden.}
frozen: [fifo]
provisioner:
  - resources: ["arn:{partition}:sqs:*:{account}:{prefix}-*"]
    actions: [sqs:CreateQueue, sqs:DeleteQueue, sqs:GetQueueAttributes, sqs:SetQueueAttributes, sqs:GetQueueUrl, sqs:ListQueueTags, sqs:TagQueue, sqs:UntagQueue]
template: |
  {{- $name := print .name (ternary ".fifo" "" .spec.fifo) }}
  {{- $arn := printf "arn:%s:sqs:%s:%s:%s" .partition .region .account $name }}
  {{- $url := printf "%s/%s/%s" (.endpoint | default (printf "https://sqs.%s.%s" .region .domain)) .account $name }}
  arns: [{{ toJson $arn }}]
  env: {QUEUE_URL: {{ toJson $url }}, QUEUE_ARN: {{ toJson $arn }}}
  parts:
    main:
      kind: Queue
      externalName: {{ toJson $url }}
      forProvider:
        name: {{ toJson $name }}
        sqsManagedSseEnabled: true
        visibilityTimeoutSeconds: {{ int .spec.visibilityTimeoutSeconds }}
        tags: {{ toJson .tags }}
        {{- if .spec.fifo }}
        fifoQueue: true
        contentBasedDeduplication: true
        {{- end }}
    {{- if not .lab }}
    tls:
      kind: QueuePolicy
      needs: main
      forProvider:
        queueUrl: {{ toJson $url }}
        policy: {{ include "denyPlainHTTP" (dict "actions" (list "sqs:*") "arns" (list $arn)) }}
    {{- end }}
