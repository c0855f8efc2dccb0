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
  partitionKey: {type: string, default: id, maxLength: 255, pattern: '^[A-Za-z0-9_.-]+$', description: The attribute that is the partition key.}
  sortKey: {type: string, maxLength: 255, pattern: '^[A-Za-z0-9_.-]+$', description: The attribute that is the sort key.}
  keyTypes:
    description: The type of each key of the table or of an index, by the attribute's name. One that is not listed is a string.
    type: object
    maxProperties: 42
    x-kubernetes-map-type: atomic
    additionalProperties: {type: string, maxLength: 6, enum: [string, number, binary]}
  restoreFrom:
    description: The ARN of a backup of this table. While the table is missing, it is not made empty, and status gives the command that restores it.
    type: string
    maxLength: 400
    pattern: '^[A-Za-z][A-Za-z0-9:/._-]*$'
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
        partitionKey: {type: string, maxLength: 255, pattern: '^[A-Za-z0-9_.-]+$', description: The attribute that is the index's partition key.}
        sortKey: {type: string, maxLength: 255, pattern: '^[A-Za-z0-9_.-]+$', description: "The attribute that is its sort key. Unset: the table's partition key."}
    x-kubernetes-validations:
      - rule: self.all(name, name.matches('^[A-Za-z0-9_.-]{3,255}$'))
        message: name each index with 3 to 255 letters, digits, dots, hyphens and underscores, such as byUser
rules:
  - rule: "!has(self.sortKey) || self.sortKey != (has(self.partitionKey) ? self.partitionKey : 'id')"
    message: a table needs two different keys; give it another sortKey, or none
  - rule: >-
      !has(self.indexes) || self.indexes.all(name, self.indexes[name].partitionKey !=
      (has(self.indexes[name].sortKey) ? self.indexes[name].sortKey : has(self.partitionKey) ? self.partitionKey : 'id'))
    message: an index needs two different keys, and one without a sortKey gets the table's partitionKey as that; give it another partitionKey or sortKey
  - rule: >-
      !has(self.keyTypes) || self.keyTypes.all(k, k == (has(self.partitionKey) ? self.partitionKey : 'id') || has(self.sortKey) && k == self.sortKey ||
      has(self.indexes) && self.indexes.exists(n, k == self.indexes[n].partitionKey || has(self.indexes[n].sortKey) && k == self.indexes[n].sortKey))
    message: keyTypes names an attribute that is no key of the table or of an index; remove it there, since other attributes need no type
  - rule: >-
      !has(self.keyTypes) || self.keyTypes.all(k, self.keyTypes[k] == (has(oldSelf.keyTypes) && k in oldSelf.keyTypes ? oldSelf.keyTypes[k] : 'string') ||
      !(k == (has(oldSelf.partitionKey) ? oldSelf.partitionKey : 'id') || has(oldSelf.sortKey) && k == oldSelf.sortKey ||
      has(oldSelf.indexes) && oldSelf.indexes.exists(n, k == oldSelf.indexes[n].partitionKey || has(oldSelf.indexes[n].sortKey) && k == oldSelf.indexes[n].sortKey)))
    message: &frozenType the type of a key cannot be changed; use another attribute, or first remove the indexes that have this one
  - rule: >-
      !has(oldSelf.keyTypes) || oldSelf.keyTypes.all(k, oldSelf.keyTypes[k] == (has(self.keyTypes) && k in self.keyTypes ? self.keyTypes[k] : 'string') ||
      !(k == (has(self.partitionKey) ? self.partitionKey : 'id') || has(self.sortKey) && k == self.sortKey ||
      has(self.indexes) && self.indexes.exists(n, k == self.indexes[n].partitionKey || has(self.indexes[n].sortKey) && k == self.indexes[n].sortKey)))
    message: *frozenType
  - rule: >-
      !has(self.ttl) || has(self.keyTypes) && self.ttl in self.keyTypes && self.keyTypes[self.ttl] == 'number' ||
      !(self.ttl == (has(self.partitionKey) ? self.partitionKey : 'id') || has(self.sortKey) && self.ttl == self.sortKey ||
      has(self.indexes) && self.indexes.exists(n, self.ttl == self.indexes[n].partitionKey || has(self.indexes[n].sortKey) && self.ttl == self.indexes[n].sortKey))
    message: ttl names a number, and a key of that name is not one; use another attribute, or list it as a number in keyTypes
  - rule: >-
      self.engine != 'dynamodb' || !has(self.restoreFrom) || self.restoreFrom.matches('^arn:[^/]+:dynamodb:[^/]+:table/[^/]+/backup/[^/]+$')
    message: restoreFrom must be the ARN of a table's backup; `aws dynamodb list-backups --backup-type ALL` shows them
frozen: [partitionKey, sortKey]
observed: {id: known-after-creation}
existingArns: ["arn:{partition}:dynamodb:*:{account}:table/{name}", "arn:{partition}:dynamodb:*:{account}:table/{name}/*"]
provisioner:
  - resources: ["arn:{partition}:dynamodb:*:{account}:table/{prefix}-*"]
    actions: [dynamodb:CreateTable, dynamodb:DeleteTable, dynamodb:DescribeTable, dynamodb:UpdateTable, dynamodb:DescribeContinuousBackups,
      dynamodb:UpdateContinuousBackups, dynamodb:DescribeTimeToLive, dynamodb:UpdateTimeToLive, dynamodb:ListTagsOfResource,
      dynamodb:TagResource, dynamodb:UntagResource]
  # The provider looks up the key that AWS manages for DynamoDB.
  - resources: ["arn:{partition}:kms:*:{account}:key/*"]
    actions: [kms:DescribeKey]
template: |
  {{- $arn := printf "arn:%s:dynamodb:%s:%s:table/%s" .partition .region .account .name }}
  arns: [{{ toJson $arn }}{{ if or .spec.indexes .existing }}, {{ toJson (print $arn "/index/*") }}{{ end }}]
  env: {TABLE_NAME: {{ toJson .name }}}
  {{- $seen := dig "status" "atProvider" dict .observed }}
  {{- $said := dig "status" "conditions" list .observed | toJson }}
  {{- /* The status goes on describing a table that has gone, until there is a new one. */}}
  {{- $gone := and $seen.hashKey (or .gone (contains `"Creating"` $said)) }}
  {{- $there := and $seen.hashKey (not $gone) }}
  {{- $onlyRead := and .existing (not .taken) }}
  {{- $capacity := dict }}
  {{- if and $there .existing (eq (toString $seen.billingMode) "PROVISIONED") }}{{ $capacity = pick $seen "readCapacity" "writeCapacity" }}{{ end }}

  {{- /* The indexes that AWS has, by name. */}}
  {{- $inAWS := dict }}{{ $oneKey := "" }}{{ $manyKeys := "" }}
  {{- range $seen.globalSecondaryIndex }}
    {{- $index := dict }}
    {{- range $field, $value := omit . "keySchema" "warmThroughput" }}{{ if $value }}{{ $_ := set $index $field $value }}{{ end }}{{ end }}
    {{- $_ := set $inAWS .name $index }}
    {{- if not .rangeKey }}{{ $oneKey = .name }}{{ end }}
    {{- if or (not .hashKey) (gt (len (.keySchema | default list)) 2) }}{{ $manyKeys = .name }}{{ end }}
  {{- end }}

  {{- /* The entry's indexes. One that AWS has with these keys stays as it is. Any other that AWS has is lost. */}}
  {{- $indexes := dict }}{{ $added := list }}{{ $lost := keys $inAWS | sortAlpha }}
  {{- $keys := compact (list .spec.partitionKey .spec.sortKey) }}{{ $entryKeys := $keys }}
  {{- range $name, $given := .spec.indexes }}
    {{- /* The provider is at fault with an index that has one key. Every item has the table's key, so that leaves none out. */}}
    {{- $sortKey := .sortKey | default $.spec.partitionKey }}
    {{- $entryKeys = concat $entryKeys (list .partitionKey $sortKey) | uniq }}
    {{- $index := get $inAWS $name | default dict }}
    {{- if deepEqual (list $index.hashKey ($index.rangeKey | default $.spec.partitionKey)) (list .partitionKey $sortKey) }}
      {{- $lost = without $lost $name }}
    {{- else }}
      {{- $index = merge (dict "name" $name "hashKey" .partitionKey "rangeKey" $sortKey "projectionType" "ALL") $capacity }}
      {{- $added = append $added $index }}
    {{- end }}
    {{- $_ := set $indexes $name $index }}
  {{- end }}
  {{- /* An entry that has never had indexes leaves those of others alone. */}}
  {{- $owned := or .existing (hasKey .spec "indexes") (dig "spec" "forProvider" "globalSecondaryIndex" list .observed) }}
  {{- $changing := and $there $owned (not $onlyRead) (or $added $lost) }}
  {{- /* The provider makes a table again only with the indexes that it last saw. */}}
  {{- if and $seen.hashKey (not $changing) }}{{ $indexes = $inAWS }}{{ end }}

  {{- $letters := dict "string" "S" "number" "N" "binary" "B" }}
  {{- $had := dict }}{{ range $seen.attribute }}{{ $_ := set $had .name .type }}{{ end }}
  {{- $types := deepCopy $had }}{{ $retyped := "" }}
  {{- range $entryKeys }}
    {{- $_ := set $types . (get $letters (dig "keyTypes" . "string" $.spec)) }}
    {{- if and (hasKey $had .) (ne (get $had .) (get $types .)) }}{{ $retyped = . }}{{ end }}
  {{- end }}
  {{- $local := $seen.localSecondaryIndex | default list }}
  {{- $names := $keys }}
  {{- range $indexes }}{{ $names = concat $names (list .hashKey .rangeKey) }}{{ end }}
  {{- range $local }}{{ $names = append $names .rangeKey }}{{ end }}
  {{- $attributes := list }}{{ $new := list }}
  {{- range compact $names | uniq }}
    {{- $attributes = append $attributes (dict "name" . "type" (get $types .)) }}
    {{- if and $changing $had (not (hasKey $had .)) }}{{ $new = append $new . }}{{ end }}
  {{- end }}

  {{- $table := printf "--region %s --table-name %s" .region .name }}
  {{- $ttl := $seen.ttl | default dict }}
  {{- $restoring := and .spec.restoreFrom (ne (toString .whenGone) "StartEmpty") (or $gone (not $seen.id)) }}
  {{- $conflict := "" }}
  {{- if and $restoring .gone (hasPrefix (print $arn "/backup/") .spec.restoreFrom) }}
    {{- $conflict = printf "the provider cannot restore a backup; run `aws dynamodb restore-table-from-backup --region %s --target-table-name %s --backup-arn %s`" .region .name .spec.restoreFrom }}
  {{- else if and $restoring .gone }}
    {{- $conflict = printf "restoreFrom is not a backup of this table; choose one from `aws dynamodb list-backups %s --backup-type ALL`" $table }}
  {{- else if and $gone $oneKey (eq (toString .whenGone) "StartEmpty") }}
    {{- $conflict = "the provider cannot make a table again that had an index with one key; remove the entry, and add it again" }}
  {{- else if not $there }}
  {{- else if not (deepEqual (compact (list $seen.hashKey $seen.rangeKey)) $keys) }}
    {{- $conflict = printf "the table has partitionKey %q and sortKey %q, which cannot change; remove the entry, which keeps the table, and add it again with those keys or under another name" $seen.hashKey ($seen.rangeKey | default "") }}
  {{- else if $retyped }}
    {{- $word := get (dict "S" "string" "N" "number" "B" "binary") (get $had $retyped) }}
    {{- $conflict = printf "its key %s is a %s, which cannot change; remove the entry, which keeps the table, and add it again with keyTypes: {%s: %s}" $retyped $word $retyped $word }}
  {{- else if $manyKeys }}
    {{- $conflict = printf "its index %s has several attributes in one key, which the provider cannot keep in sync; delete that index, or leave the table out of the catalog" $manyKeys }}
  {{- else if and .spec.ttl $ttl.enabled (ne .spec.ttl (toString $ttl.attributeName)) }}
    {{- $conflict = printf "its items expire by the attribute %q; remove ttl, and then write that one if you like" $ttl.attributeName }}
  {{- else if and $oneKey $new }}
    {{- $index := first $added }}
    {{- $create := dict "IndexName" $index.name "Projection" (dict "ProjectionType" "ALL")
      "KeySchema" (list (dict "AttributeName" $index.hashKey "KeyType" "HASH") (dict "AttributeName" $index.rangeKey "KeyType" "RANGE")) }}
    {{- with $capacity }}{{ $_ := set $create "ProvisionedThroughput" (dict "ReadCapacityUnits" .readCapacity "WriteCapacityUnits" .writeCapacity) }}{{ end }}
    {{- $defined := "" }}
    {{- range list $index.hashKey $index.rangeKey }}{{ $defined = printf "%s AttributeName=%s,AttributeType=%s" $defined . (get $types .) }}{{ end }}
    {{- $conflict = printf "the provider cannot add an index on a new attribute beside %s, which has one key; run `aws dynamodb update-table %s --attribute-definitions%s --global-secondary-index-updates '%s'`" $oneKey $table $defined (list (dict "Create" $create) | toJson) }}
  {{- end }}
  conflict: {{ toJson $conflict }}
  {{- if $seen.id }}
  whenMissing: {{ printf "set restoreFrom to a backup that `aws dynamodb list-backups %s --backup-type ALL` shows" $table | toJson }}
  {{- end }}
  pending: {{ not (empty $changing) }}
  {{- if and $onlyRead $there $lost }}
  {{- $listed := list }}
  {{- range $lost }}
    {{- $index := get $inAWS . }}
    {{- $listed = append $listed (printf "%s: {partitionKey: %s%s}" . $index.hashKey (ternary "" (print ", sortKey: " $index.rangeKey) (empty $index.rangeKey))) }}
  {{- end }}
  replaces: {indexes: {{ printf "{%s}, which stay if the entry lists them under indexes" (join ", " $listed) | toJson }}}
  {{- end }}

  {{- /*
  The provider refuses an attribute unless it is a key of an index that the table has already, or of a local one.
  It leaves alone what is only in initProvider. So that gets a local index for each new attribute, under a name that AWS would refuse.
  */}}
  {{- range $new }}{{ $local = append $local (dict "name" (print "only for " .) "rangeKey" . "projectionType" "ALL") }}{{ end }}
  {{- $initial := dict }}
  {{- with $local }}{{ $_ := set $initial "localSecondaryIndex" . }}{{ end }}
  {{- /* It takes the key that an index lacks for an attribute with no name. */}}
  {{- if $oneKey }}{{ $_ := set $initial "attribute" (append $attributes (dict "name" "" "type" "S")) }}{{ end }}
  {{- $expires := dig "metadata" "labels" "platform.io/expires" "" .observed }}
  parts:
    main:
      kind: Table
      externalName: {{ toJson .name }}
      # When the provider fails to compare the table with this part, it updates the status only if it may do nothing else.
      peek: {{ not (empty (or $conflict $restoring (contains "cannot compute the instance diff" $said))) }}
      harmless: (no index)
      {{- if or $expires (and .spec.ttl (not $onlyRead)) }}
      # By this label the keeper finds a table whose expiry it must switch off once this part has gone.
      labels: {platform.io/expires: "true"}
      {{- end }}
      initProvider: {{ toJson $initial }}
      forProvider:
        billingMode: {{ ternary "PAY_PER_REQUEST" "PROVISIONED" (empty $capacity) }}
        serverSideEncryption: {enabled: true}
        pointInTimeRecovery: {enabled: true}
        tags: {{ toJson .tags }}
        hashKey: {{ toJson .spec.partitionKey }}
        {{- with .spec.sortKey }}
        rangeKey: {{ toJson . }}
        {{- end }}
        {{- /* Left out, the indexes stay as they are. Those of an adopted table have a capacity that may change at any time. */}}
        {{- $leftOut := and .existing $there (not $changing) }}
        {{- if and $changing (not $indexes) }}
        # The provider ignores an empty list. With this one it deletes the last index, and then fails to add one without keys.
        globalSecondaryIndex: [{{ merge (dict "name" "no index" "projectionType" "ALL") $capacity | toJson }}]
        {{- else if and $indexes $owned (not $leftOut) }}
        globalSecondaryIndex:
          {{- range $indexes }}
          - {{ toJson . }}
          {{- end }}
        {{- end }}
        {{- if not (or $oneKey $leftOut) }}
        attribute: {{ toJson $attributes }}
        {{- end }}
        {{- if .spec.ttl }}
        ttl: {enabled: true, attributeName: {{ toJson .spec.ttl }}}
        {{- else if and $expires (dig "spec" "forProvider" "ttl" dict .observed) $ttl.enabled }}
        # Left out, the field would leave the expiry on.
        ttl: {enabled: false, attributeName: {{ toJson $ttl.attributeName }}}
        {{- end }}
