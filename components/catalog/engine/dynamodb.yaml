summary: An encrypted on-demand table with point-in-time recovery.
kind: table
service: dynamodb
resources: [tables]
maxName: 80
holdsData: true
read: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:Scan, dynamodb:DescribeTable, dynamodb:ConditionCheckItem]
write: [dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem, dynamodb:BatchWriteItem]
writeOnly: [dynamodb:PutItem, dynamodb:BatchWriteItem, dynamodb:DescribeTable]
actions: [dynamodb:PartiQLSelect, dynamodb:PartiQLInsert, dynamodb:PartiQLUpdate, dynamodb:PartiQLDelete, dynamodb:UpdateItem,
  dynamodb:DeleteItem, dynamodb:DescribeTimeToLive]
options:
  partitionKey: {type: string, default: id, maxLength: 255, pattern: '^[A-Za-z0-9_.-]+$', description: The string attribute that is the partition key.}
  sortKey: {type: string, maxLength: 255, pattern: '^[A-Za-z0-9_.-]+$', description: The string attribute that is the sort key.}
  ttl:
    description: The number attribute that has an item's time of expiry, in seconds since 1970.
    type: string
    maxLength: 255
    pattern: '^[A-Za-z0-9_.-]+$'
    x-kubernetes-validations:
      - {rule: self == oldSelf, message: 'DynamoDB cannot switch to another attribute; remove ttl, wait an hour, and add the new one'}
  indexes:
    description: Global secondary indexes by name, each with a partitionKey and perhaps a sortKey. They have all attributes.
    type: object
    maxProperties: 20
    x-kubernetes-map-type: atomic
    additionalProperties:
      type: object
      required: [partitionKey]
      properties:
        partitionKey: &key {type: string, maxLength: 255, pattern: '^[A-Za-z0-9_.-]+$'}
        sortKey: *key
    x-kubernetes-validations:
      - rule: self.all(name, name.matches('^[A-Za-z0-9_.-]{3,255}$'))
        message: name each index with 3 to 255 letters, digits, dots, hyphens and underscores, such as byUser
rules:
  - rule: >-
      !has(self.indexes) || self.indexes.all(name, self.indexes[name].partitionKey !=
      (has(self.indexes[name].sortKey) ? self.indexes[name].sortKey : has(self.partitionKey) ? self.partitionKey : 'id'))
    message: an index needs two different keys, and one without a sortKey gets the table's partitionKey as that; give it another partitionKey or sortKey
  - rule: '!has(oldSelf.indexes) || size(oldSelf.indexes) == 0 || has(self.indexes)'
    message: 'the provider cannot delete the last index of a table; write indexes: {}, and `awslab status` gives the command that does'
  - rule: >-
      !has(self.ttl) || (self.ttl != (has(self.partitionKey) ? self.partitionKey : 'id') && !(has(self.sortKey) && self.sortKey == self.ttl) &&
      (!has(self.indexes) || self.indexes.all(name, self.indexes[name].partitionKey != self.ttl &&
      !(has(self.indexes[name].sortKey) && self.indexes[name].sortKey == self.ttl))))
    message: ttl names a number and every key is a string, so no item could have both; use another attribute for one of them
frozen: [partitionKey, sortKey]
observed: {id: known-after-creation}
provisioner:
  - resources: ["arn:{partition}:dynamodb:*:{account}:table/{prefix}-*"]
    actions: [dynamodb:CreateTable, dynamodb:DeleteTable, dynamodb:DescribeTable, dynamodb:UpdateTable, dynamodb:DescribeContinuousBackups,
      dynamodb:UpdateContinuousBackups, dynamodb:DescribeTimeToLive, dynamodb:UpdateTimeToLive, dynamodb:ListTagsOfResource,
      dynamodb:TagResource, dynamodb:UntagResource]
  # The provider looks up the key that AWS manages for DynamoDB.
  - resources: ["arn:{partition}:kms:*:{account}:key/*"]
    actions: [kms:DescribeKey]
existingArns: ["arn:{partition}:dynamodb:*:{account}:table/{name}", "arn:{partition}:dynamodb:*:{account}:table/{name}/*"]
template: |
  {{- $arn := printf "arn:%s:dynamodb:%s:%s:table/%s" .partition .region .account .name }}
  arns: [{{ toJson $arn }}{{ if .spec.indexes }}, {{ toJson (print $arn "/index/*") }}{{ end }}]
  env: {TABLE_NAME: {{ toJson .name }}}
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- $keys := list ($seen.hashKey | default "") ($seen.rangeKey | default "") }}
  {{- if and $seen.hashKey (not (deepEqual $keys (list .spec.partitionKey (.spec.sortKey | default "")))) }}
  conflict: {{ printf "the table has partitionKey %q and sortKey %q, which cannot change; remove the entry, which keeps the table, and add it again with those keys or under another name" (first $keys) (last $keys) | toJson }}
  {{- else if and (hasKey .spec "indexes") (not .spec.indexes) $seen.globalSecondaryIndex }}
  {{- $update := list (dict "Delete" (dict "IndexName" (first $seen.globalSecondaryIndex).name)) | toJson }}
  conflict: {{ printf "the provider cannot delete the last index of a table; run `aws dynamodb update-table --region %s --table-name %s --global-secondary-index-updates '%s'`" .region .name $update | toJson }}
  {{- else }}
  conflict: ""
  {{- end }}
  parts:
    main:
      kind: Table
      externalName: {{ toJson .name }}
      {{- if or .spec.ttl (dig "metadata" "labels" "platform.io/expires" "" .observed) }}
      # By this label the keeper finds a table whose expiry it must switch off once this part has gone.
      labels: {platform.io/expires: "true"}
      {{- end }}
      forProvider:
        billingMode: PAY_PER_REQUEST
        serverSideEncryption: {enabled: true}
        pointInTimeRecovery: {enabled: true}
        tags: {{ toJson .tags }}
        hashKey: {{ toJson .spec.partitionKey }}
        {{- $attributes := compact (list .spec.partitionKey .spec.sortKey) }}
        {{- with .spec.sortKey }}
        rangeKey: {{ toJson . }}
        {{- end }}
        {{- with .spec.indexes }}
        globalSecondaryIndex:
          {{- range $name, $index := . }}
          {{- /* The provider cannot sync an index with one key. Every item has the table's key, so that leaves none out. */}}
          {{- $sortKey := .sortKey | default $.spec.partitionKey }}
          {{- $attributes = concat $attributes (list .partitionKey $sortKey) | uniq }}
          - {name: {{ toJson $name }}, hashKey: {{ toJson .partitionKey }}, rangeKey: {{ toJson $sortKey }}, projectionType: ALL}
          {{- end }}
        {{- end }}
        attribute:
          {{- range $attributes }}
          - {name: {{ toJson . }}, type: S}
          {{- end }}
        {{- if .spec.ttl }}
        ttl: {enabled: true, attributeName: {{ toJson .spec.ttl }}}
        {{- else if and (dig "spec" "forProvider" "ttl" dict .observed) (dig "ttl" "enabled" false $seen) }}
        # Left out, the field would leave the expiry on.
        ttl: {enabled: false, attributeName: {{ toJson $seen.ttl.attributeName }}}
        {{- end }}
