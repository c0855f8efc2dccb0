summary: An encrypted topic.
kind: topic
service: sns
resources: [topics, topicpolicies, topicsubscriptions]
maxName: 80
arn: arn:{partition}:sns:{region}:{account}:{name}
sends: {option: subscribers, to: [sqs], service: sns.amazonaws.com}
read: [sns:GetTopicAttributes, sns:ListSubscriptionsByTopic]
write: [sns:Publish]
writeOnly: [sns:Publish]
options:
  subscribers:
    description: Queues of this Workload that get each message, as it was published and without SNS's envelope.
    type: array
    maxItems: 24
    x-kubernetes-list-type: set
    items: {type: string, maxLength: 63}
observed: {id: known-after-creation}
echoed: [kmsMasterKeyId]
existingName: '^[A-Za-z0-9_-]+([.]fifo)?$'
provisioner:
  - resources: ["arn:{partition}:sns:*:{account}:{prefix}-*"]
    actions: [sns:CreateTopic, sns:DeleteTopic, sns:GetTopicAttributes, sns:SetTopicAttributes, sns:ListTagsForResource, sns:TagResource,
      sns:UntagResource, sns:Subscribe, sns:Unsubscribe, sns:GetSubscriptionAttributes, sns:SetSubscriptionAttributes, sns:ListSubscriptionsByTopic]
asTarget:
  because: S3 cannot publish to a topic whose key AWS manages, so such a topic gets a key of its own
  service: kms
  resources: [keys]
  provisioner:
    # A key is tagged as it is made, before it has an ARN. No key that exists can be given the tag.
    - notResources: ["arn:{partition}:kms:*:*:key/*"]
      actions: [kms:CreateKey, kms:TagResource]
    - resources: ["arn:{partition}:kms:*:{account}:key/*"]
      condition: {StringEquals: {"aws:ResourceTag/awslab-catalog": ["{prefix}"]}}
      actions: [kms:DescribeKey, kms:GetKeyPolicy, kms:PutKeyPolicy, kms:GetKeyRotationStatus, kms:EnableKeyRotation, kms:EnableKey,
        kms:UpdateKeyDescription, kms:ListResourceTags, kms:TagResource, kms:UntagResource, kms:ScheduleKeyDeletion]
existingArns: ["arn:{partition}:sns:*:{account}:{name}"]
template: |
  {{- /* A lab speaks plain HTTP, so there only a topic that came with a policy needs one of the catalog's. */}}
  {{- $always := or .existing (not .lab) }}
  {{- /* A topic's policy does not take sns:*. */}}
  {{- $policy := include "resourcePolicy" (dict "tls" $always "actions" (list "sns:Publish" "sns:Subscribe") "arns" (list .arn)
    "senders" .senders "send" (list "sns:Publish") "account" .account) }}
  {{- /* The topic's tag names its key, so that an entry which is added again finds the key that was retained. */}}
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- $tagged := dig "tags" "awslab-key" "" $seen }}
  {{- /* The provider's status would go on showing a tag that was removed, so this one gets another value instead. */}}
  {{- $retained := ternary "" $tagged (eq $tagged "none") }}
  {{- $keyTag := ternary dict (dict "awslab-key" "none") (empty $tagged) }}
  {{- $key := and .senders (dig "status" "atProvider" "id" "" (.parts.key | default .imagined) | default $retained) }}
  {{- /* A key that is no longer needed stays until the topic has let go of it, and it has been marked for deletion. */}}
  {{- $leaving := and .parts.key (or (ne (toString $seen.kmsMasterKeyId) "alias/aws/sns")
    (not (dig "metadata" "annotations" "platform.io/disposable" "" .parts.key))) }}
  arns: [{{ toJson .arn }}]
  env: {TOPIC_ARN: {{ toJson .arn }}}
  {{- $fifo := hasSuffix ".fifo" .name }}
  {{- if and $fifo .senders }}
  conflict: S3 cannot publish to a FIFO topic; take it out of notify
  {{- end }}
  {{- if and .existing $seen.id (not $seen.kmsMasterKeyId) }}
  replaces: {kmsMasterKeyId: "no key; with AWS's own, services such as CloudWatch can no longer publish"}
  {{- end }}
  parts:
    main:
      kind: Topic
      externalName: {{ toJson .name }}
      forProvider:
        kmsMasterKeyId: {{ toJson ($key | default "alias/aws/sns") }}
        tags: {{ toJson (merge (ternary $keyTag (dict "awslab-key" $key) (empty $key)) .tags) }}
        {{- if $fifo }}
        fifoTopic: true
        {{- end }}
        {{- if $always }}
        policy: {{ $policy }}
        {{- end }}
    {{- if or .senders $leaving $retained }}
    key:
      service: kms
      kind: Key
      needs: main
      adopts: {{ toJson $retained }}
      # A topic takes no message without its key, so the key is retained with it.
      disposable: {{ and (empty .senders) (eq (toString $seen.kmsMasterKeyId) "alias/aws/sns") }}
      forProvider:
        description: {{ toJson (print "For topic " .name) }}
        enableKeyRotation: true
        deletionWindowInDays: 7
        # That check asks whether the provisioner may manage a key that has no tag yet. The account itself always may.
        bypassPolicyLockoutSafetyCheck: true
        tags: {{ toJson (merge (dict "awslab-catalog" .prefix) .tags) }}
        {{- $use := list "kms:GenerateDataKey*" "kms:Decrypt" }}
        {{- $account := dict "Sid" "ManagedByIAM" "Effect" "Allow" "Action" "kms:*" "Resource" "*"
          "Principal" (dict "AWS" (printf "arn:%s:iam::%s:root" .partition .account)) }}
        {{- /* As with the key that AWS manages, whoever may publish needs no permission for the key. */}}
        {{- $publishers := dict "Sid" "ThroughSNS" "Effect" "Allow" "Action" $use "Resource" "*" "Principal" (dict "AWS" "*")
          "Condition" (dict "StringEquals" (dict "kms:CallerAccount" .account "kms:ViaService" (printf "sns.%s.amazonaws.com" .region))) }}
        {{- $senders := include "allowSenders" (dict "senders" .senders "send" $use "arns" "*" "account" .account) | fromJson }}
        policy: {{ dict "Version" "2012-10-17" "Statement" (concat (list $account $publishers) $senders) | toJson | toJson }}
    {{- end }}
    {{- if and .senders (not $always) }}
    # A lab's topic has no other policy, and a field that is left out would keep its value.
    senders:
      kind: TopicPolicy
      needs: main
      disposable: true
      forProvider: {arn: {{ toJson .arn }}, policy: {{ $policy }}}
    {{- end }}
    {{- range $entry, $arn := .targets }}
    {{- $stem := get $.targetStems $entry }}
    {{ toJson (print "to-" $stem) }}:
      kind: TopicSubscription
      suffix: {{ toJson $stem }}
      needs: main
      after: [{{ toJson $entry }}]
      disposable: true
      forProvider: {topicArn: {{ toJson $.arn }}, protocol: sqs, endpoint: {{ toJson $arn }}, rawMessageDelivery: true}
    {{- end }}
