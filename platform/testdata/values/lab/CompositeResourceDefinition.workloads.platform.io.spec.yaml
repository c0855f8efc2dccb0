enforcedCompositionRef:
  name: workloads.platform.io
group: platform.io
names:
  categories:
  - catalog
  kind: Workload
  plural: workloads
scope: Namespaced
versions:
- name: v1alpha1
  referenceable: true
  schema:
    openAPIV3Schema:
      description: An application's resources, its IAM role and its environment variables.
      properties:
        spec:
          default: {}
          properties:
            deletionPolicy:
              default: Retain
              description: With Delete, removing the object deletes its data too.
              enum:
              - Retain
              - Delete
              type: string
            permissionSets:
              description: The stack's permission sets whose statements the role also
                gets.
              items:
                maxLength: 63
                pattern: ^[A-Za-z0-9_.-]+$
                type: string
              maxItems: 20
              type: array
              x-kubernetes-list-type: set
            resources:
              additionalProperties:
                properties:
                  access:
                    default: read
                    description: What the workload's role may do.
                    enum:
                    - read
                    - write
                    - readwrite
                    type: string
                  actions:
                    description: More actions for the role, from the engine's list.
                    items:
                      maxLength: 100
                      pattern: ^[a-z0-9-]+:\w+$
                      type: string
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: set
                  cors:
                    description: With enabled, browsers on allowedOrigins may read
                      and upload.
                    properties:
                      allowedOrigins:
                        description: Origins such as https://app.example.com.
                        items:
                          maxLength: 270
                          pattern: ^(\*|https?://(\*\.)?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?(:[0-9]{1,5})?)$
                          type: string
                        maxItems: 50
                        type: array
                      enabled:
                        description: Whether the bucket has a CORS rule.
                        type: boolean
                    type: object
                    x-kubernetes-validations:
                    - message: list at least one of allowedOrigins, such as https://app.example.com
                      rule: '!has(self.enabled) || !self.enabled || (has(self.allowedOrigins)
                        && size(self.allowedOrigins) > 0)'
                  deadLetter:
                    description: Adds a second queue, which keeps for 14 days each
                      message that was received maxReceives times (5 if unset) and
                      not deleted.
                    properties:
                      maxReceives:
                        description: How often a message is received before it moves.
                        maximum: 1000
                        minimum: 1
                        type: integer
                    type: object
                    x-kubernetes-map-type: atomic
                  deletionPolicy:
                    description: 'The deletion policy of this entry. Unset: the Workload''s.'
                    enum:
                    - Retain
                    - Delete
                    type: string
                  engine:
                    description: What to make.
                    enum:
                    - dynamodb
                    - kinesis
                    - parameter
                    - postgres
                    - redis
                    - s3
                    - secret
                    - sns
                    - sqs
                    type: string
                  existing:
                    description: The name in AWS of a resource to take over, which
                      the stack must list under the team's adoptable.
                    maxLength: 255
                    pattern: ^[A-Za-z0-9/_][A-Za-z0-9/_.+=@-]*$
                    type: string
                  fifo:
                    description: Keeps messages in order and drops those that repeat
                      an earlier one's content.
                    type: boolean
                  grants:
                    description: The other Workloads that may name this entry in their
                      uses.
                    items:
                      properties:
                        access:
                          default: read
                          description: The most that it may do.
                          enum:
                          - read
                          - write
                          - readwrite
                          type: string
                        actions:
                          description: More actions that it may ask for, from the
                            engine's list.
                          items:
                            maxLength: 100
                            pattern: ^[a-z0-9-]+:\w+$
                            type: string
                          maxItems: 20
                          type: array
                          x-kubernetes-list-type: set
                        namespace:
                          description: 'That Workload''s namespace. Unset: this one.'
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        subscribe:
                          description: Lets its queues get this topic's messages.
                          type: boolean
                        workload:
                          description: The Workload that may use it.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          type: string
                      required:
                      - workload
                      type: object
                    maxItems: 100
                    type: array
                  highAvailability:
                    description: See the engine.
                    type: boolean
                  indexes:
                    additionalProperties:
                      properties:
                        partitionKey:
                          description: The attribute that is the index's partition
                            key.
                          maxLength: 255
                          pattern: ^[A-Za-z0-9_.-]+$
                          type: string
                        sortKey:
                          description: 'The attribute that is its sort key. Unset:
                            the table''s partition key.'
                          maxLength: 255
                          pattern: ^[A-Za-z0-9_.-]+$
                          type: string
                      required:
                      - partitionKey
                      type: object
                    description: Global secondary indexes by name, each with a partitionKey
                      and perhaps a sortKey. They have all attributes.
                    maxProperties: 20
                    type: object
                    x-kubernetes-map-type: atomic
                    x-kubernetes-validations:
                    - message: name each index with 3 to 255 letters, digits, dots,
                        hyphens and underscores, such as byUser
                      rule: self.all(name, name.matches('^[A-Za-z0-9_.-]{3,255}$'))
                  keyTypes:
                    additionalProperties:
                      enum:
                      - string
                      - number
                      - binary
                      maxLength: 6
                      type: string
                    description: The type of each key of the table or of an index,
                      by the attribute's name. One that is not listed is a string.
                    maxProperties: 42
                    type: object
                    x-kubernetes-map-type: atomic
                  kind:
                    description: If given, it must match the engine.
                    enum:
                    - bucket
                    - cache
                    - database
                    - parameter
                    - queue
                    - secret
                    - stream
                    - table
                    - topic
                    type: string
                  maxStorageGB:
                    description: RDS grows the volume by itself, up to this size.
                    maximum: 1000
                    minimum: 22
                    type: integer
                  movedFrom:
                    description: The entry that first made the resource, and so gave
                      it its name.
                    properties:
                      namespace:
                        description: 'That Workload''s namespace. Unset: this one.'
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                      resource:
                        description: That entry's name.
                        maxLength: 63
                        pattern: ^[a-z](-?[a-z0-9])*$
                        type: string
                      workload:
                        description: 'Its Workload. Unset: this one.'
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        type: string
                    required:
                    - resource
                    type: object
                  notify:
                    description: Tells a queue or topic of this Workload about each
                      new object whose key has the prefix and the suffix.
                    items:
                      properties:
                        prefix:
                          description: How the key must start.
                          maxLength: 200
                          pattern: ^[A-Za-z0-9!_.()/-]+$
                          type: string
                        suffix:
                          description: How the key must end.
                          maxLength: 200
                          pattern: ^[A-Za-z0-9!_.()/-]+$
                          type: string
                        to:
                          description: The entry of the queue or topic.
                          maxLength: 63
                          type: string
                      required:
                      - to
                      type: object
                    maxItems: 10
                    type: array
                    x-kubernetes-validations:
                    - message: S3 refuses two items that can match one key; give them
                        different prefixes or suffixes, or notify a topic that has
                        several subscribers
                      rule: self.all(a, self.exists_one(b, (!has(a.prefix) || !has(b.prefix)
                        || a.prefix.startsWith(b.prefix) || b.prefix.startsWith(a.prefix))
                        && (!has(a.suffix) || !has(b.suffix) || a.suffix.endsWith(b.suffix)
                        || b.suffix.endsWith(a.suffix))))
                  oldVersionDays:
                    description: An object's old versions expire this many days after
                      they were replaced or deleted. Current ones stay.
                    maximum: 36500
                    minimum: 1
                    type: integer
                  partitionKey:
                    description: The attribute that is the partition key.
                    maxLength: 255
                    pattern: ^[A-Za-z0-9_.-]+$
                    type: string
                  passwordGeneration:
                    description: Raise it to get a new password.
                    maximum: 1000000
                    minimum: 1
                    type: integer
                  region:
                    description: 'The AWS region. Unset: the stack''s.'
                    maxLength: 30
                    pattern: ^[a-z0-9-]+$
                    type: string
                  replace:
                    description: What the catalog may replace on an existing resource,
                      as `awslab status` lists it.
                    items:
                      maxLength: 63
                      pattern: ^[a-zA-Z][a-zA-Z0-9]*$
                      type: string
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: set
                  restoreFrom:
                    description: See the engine.
                    maxLength: 400
                    pattern: ^[A-Za-z][A-Za-z0-9:/._-]*$
                    type: string
                  retentionDays:
                    description: Objects expire after this many days, and their old
                      versions after as many more unless oldVersionDays is set.
                    maximum: 36500
                    minimum: 1
                    type: integer
                  retentionHours:
                    description: How long records are kept.
                    maximum: 8760
                    minimum: 24
                    type: integer
                  retentionSeconds:
                    description: 'How long a message is kept. If never set: as AWS
                      has it, 4 days at first.'
                    maximum: 1209600
                    minimum: 60
                    type: integer
                  size:
                    description: See the engine.
                    enum:
                    - small
                    - medium
                    - large
                    type: string
                  sortKey:
                    description: The attribute that is the sort key.
                    maxLength: 255
                    pattern: ^[A-Za-z0-9_.-]+$
                    type: string
                  storageGB:
                    description: The size of its gp3 volume. It can only grow, by
                      10% or more at a time.
                    maximum: 1000
                    minimum: 20
                    type: integer
                    x-kubernetes-validations:
                    - message: RDS cannot shrink a volume; keep the size or raise
                        it
                      rule: self >= oldSelf
                    - message: RDS grows a volume only by 10% or more; raise it further
                      rule: self <= oldSelf || self * 10 >= oldSelf * 11
                  subscribers:
                    description: Queues of this Workload that get each message, as
                      it was published and without SNS's envelope.
                    items:
                      maxLength: 63
                      type: string
                    maxItems: 24
                    type: array
                    x-kubernetes-list-type: set
                  ttl:
                    description: The number attribute that has an item's time of expiry,
                      in seconds since 1970.
                    maxLength: 255
                    pattern: ^[A-Za-z0-9_.-]+$
                    type: string
                    x-kubernetes-validations:
                    - message: DynamoDB cannot switch to another attribute; remove
                        ttl, wait an hour, and add the new one
                      rule: self == oldSelf
                  value:
                    description: Its value, which is required and is not secret. It
                      cannot have "{{" or "${".
                    maxLength: 4096
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: a value cannot have "{{" or "${"; remove or encode
                        it
                      rule: '!self.contains("{{") && !self.contains("${")'
                    - message: SSM takes 4096 bytes; shorten it
                      rule: size(bytes(self)) <= 4096
                  version:
                    description: The major version from 15 to 18, in quotes, or the
                      least minor version, such as "17.4".
                    maxLength: 5
                    type: string
                    x-kubernetes-validations:
                    - message: write a version from "15" to "18", or one of their
                        minor versions, such as "17.4"
                      rule: self.matches('^1[5-8]([.][1-9][0-9]?)?$')
                  visibilityTimeoutSeconds:
                    description: How long a received message stays hidden.
                    maximum: 43200
                    minimum: 1
                    type: integer
                  whenGone:
                    description: 'What happens when the resource is not in AWS. Unset:
                      Report on real AWS for a bucket, table or database and for what
                      was adopted or moved; otherwise StartEmpty.'
                    enum:
                    - Report
                    - StartEmpty
                    type: string
                required:
                - engine
                type: object
                x-kubernetes-validations:
                - message: engine cannot be changed; ask for a new resource under
                    another name
                  rule: has(self.engine) == has(oldSelf.engine) && (!has(self.engine)
                    || self.engine == oldSelf.engine)
                - message: region cannot be changed; ask for a new resource under
                    another name
                  rule: has(self.region) == has(oldSelf.region) && (!has(self.region)
                    || self.region == oldSelf.region)
                - message: partitionKey cannot be changed; ask for a new resource
                    under another name
                  rule: has(self.partitionKey) == has(oldSelf.partitionKey) && (!has(self.partitionKey)
                    || self.partitionKey == oldSelf.partitionKey)
                - message: sortKey cannot be changed; ask for a new resource under
                    another name
                  rule: has(self.sortKey) == has(oldSelf.sortKey) && (!has(self.sortKey)
                    || self.sortKey == oldSelf.sortKey)
                - message: a table needs two different keys; give it another sortKey,
                    or none
                  rule: '!has(self.sortKey) || self.sortKey != (has(self.partitionKey)
                    ? self.partitionKey : ''id'')'
                - message: an index needs two different keys, and one without a sortKey
                    gets the table's partitionKey as that; give it another partitionKey
                    or sortKey
                  rule: '!has(self.indexes) || self.indexes.all(name, self.indexes[name].partitionKey
                    != (has(self.indexes[name].sortKey) ? self.indexes[name].sortKey
                    : has(self.partitionKey) ? self.partitionKey : ''id''))'
                - message: keyTypes names an attribute that is no key of the table
                    or of an index; remove it there, since other attributes need no
                    type
                  rule: '!has(self.keyTypes) || self.keyTypes.all(k, k == (has(self.partitionKey)
                    ? self.partitionKey : ''id'') || has(self.sortKey) && k == self.sortKey
                    || has(self.indexes) && self.indexes.exists(n, k == self.indexes[n].partitionKey
                    || has(self.indexes[n].sortKey) && k == self.indexes[n].sortKey))'
                - message: the type of a key cannot be changed; use another attribute,
                    or first remove the indexes that have this one
                  rule: '!has(self.keyTypes) || self.keyTypes.all(k, self.keyTypes[k]
                    == (has(oldSelf.keyTypes) && k in oldSelf.keyTypes ? oldSelf.keyTypes[k]
                    : ''string'') || !(k == (has(oldSelf.partitionKey) ? oldSelf.partitionKey
                    : ''id'') || has(oldSelf.sortKey) && k == oldSelf.sortKey || has(oldSelf.indexes)
                    && oldSelf.indexes.exists(n, k == oldSelf.indexes[n].partitionKey
                    || has(oldSelf.indexes[n].sortKey) && k == oldSelf.indexes[n].sortKey)))'
                - message: the type of a key cannot be changed; use another attribute,
                    or first remove the indexes that have this one
                  rule: '!has(oldSelf.keyTypes) || oldSelf.keyTypes.all(k, oldSelf.keyTypes[k]
                    == (has(self.keyTypes) && k in self.keyTypes ? self.keyTypes[k]
                    : ''string'') || !(k == (has(self.partitionKey) ? self.partitionKey
                    : ''id'') || has(self.sortKey) && k == self.sortKey || has(self.indexes)
                    && self.indexes.exists(n, k == self.indexes[n].partitionKey ||
                    has(self.indexes[n].sortKey) && k == self.indexes[n].sortKey)))'
                - message: ttl names a number, and a key of that name is not one;
                    use another attribute, or list it as a number in keyTypes
                  rule: '!has(self.ttl) || has(self.keyTypes) && self.ttl in self.keyTypes
                    && self.keyTypes[self.ttl] == ''number'' || !(self.ttl == (has(self.partitionKey)
                    ? self.partitionKey : ''id'') || has(self.sortKey) && self.ttl
                    == self.sortKey || has(self.indexes) && self.indexes.exists(n,
                    self.ttl == self.indexes[n].partitionKey || has(self.indexes[n].sortKey)
                    && self.ttl == self.indexes[n].sortKey))'
                - message: restoreFrom must be the ARN of a table's backup; `aws dynamodb
                    list-backups --backup-type ALL` shows them
                  rule: self.engine != 'dynamodb' || !has(self.restoreFrom) || self.restoreFrom.matches('^arn:[^/]+:dynamodb:[^/]+:table/[^/]+/backup/[^/]+$')
                - message: the kind of engine dynamodb is table; write that, or leave
                    kind out
                  rule: self.engine != "dynamodb" || !has(self.kind) || self.kind
                    == "table"
                - message: the kind of engine kinesis is stream; write that, or leave
                    kind out
                  rule: self.engine != "kinesis" || !has(self.kind) || self.kind ==
                    "stream"
                - message: 'a parameter needs a value; add one, such as value: dark'
                  rule: self.engine != 'parameter' || has(self.value)
                - message: the kind of engine parameter is parameter; write that,
                    or leave kind out
                  rule: self.engine != "parameter" || !has(self.kind) || self.kind
                    == "parameter"
                - message: RDS needs maxStorageGB to be at least 10% above storageGB;
                    raise it, or remove it
                  rule: '!has(self.maxStorageGB) || !has(self.storageGB) || self.maxStorageGB
                    * 10 >= self.storageGB * 11'
                - message: passwordGeneration cannot go back, since that would bring
                    an old password back; keep it or raise it
                  rule: '!has(oldSelf.passwordGeneration) || (has(self.passwordGeneration)
                    && self.passwordGeneration >= oldSelf.passwordGeneration)'
                - message: the kind of engine postgres is database; write that, or
                    leave kind out
                  rule: self.engine != "postgres" || !has(self.kind) || self.kind
                    == "database"
                - message: the kind of engine redis is cache; write that, or leave
                    kind out
                  rule: self.engine != "redis" || !has(self.kind) || self.kind ==
                    "cache"
                - message: the kind of engine s3 is bucket; write that, or leave kind
                    out
                  rule: self.engine != "s3" || !has(self.kind) || self.kind == "bucket"
                - message: the kind of engine secret is secret; write that, or leave
                    kind out
                  rule: self.engine != "secret" || !has(self.kind) || self.kind ==
                    "secret"
                - message: the kind of engine sns is topic; write that, or leave kind
                    out
                  rule: self.engine != "sns" || !has(self.kind) || self.kind == "topic"
                - message: fifo cannot be changed; ask for a new resource under another
                    name
                  rule: has(self.fifo) == has(oldSelf.fifo) && (!has(self.fifo) ||
                    self.fifo == oldSelf.fifo)
                - message: 'a FIFO queue''s name ends in .fifo, and no other''s; write
                    the whole name in existing, and fifo: true only for such a one'
                  rule: self.engine != 'sqs' || !has(self.existing) || self.existing.endsWith('.fifo')
                    == (has(self.fifo) && self.fifo)
                - message: the kind of engine sqs is queue; write that, or leave kind
                    out
                  rule: self.engine != "sqs" || !has(self.kind) || self.kind == "queue"
                - message: cors is an option of s3 only; remove it
                  rule: '!has(self.cors) || self.engine in ["s3"]'
                - message: deadLetter is an option of sqs only; remove it
                  rule: '!has(self.deadLetter) || self.engine in ["sqs"]'
                - message: fifo is an option of sqs only; remove it
                  rule: '!has(self.fifo) || self.engine in ["sqs"]'
                - message: highAvailability is an option of postgres, redis only;
                    remove it
                  rule: '!has(self.highAvailability) || self.engine in ["postgres","redis"]'
                - message: indexes is an option of dynamodb only; remove it
                  rule: '!has(self.indexes) || self.engine in ["dynamodb"]'
                - message: keyTypes is an option of dynamodb only; remove it
                  rule: '!has(self.keyTypes) || self.engine in ["dynamodb"]'
                - message: maxStorageGB is an option of postgres only; remove it
                  rule: '!has(self.maxStorageGB) || self.engine in ["postgres"]'
                - message: notify is an option of s3 only; remove it
                  rule: '!has(self.notify) || self.engine in ["s3"]'
                - message: oldVersionDays is an option of s3 only; remove it
                  rule: '!has(self.oldVersionDays) || self.engine in ["s3"]'
                - message: partitionKey is an option of dynamodb only; remove it
                  rule: '!has(self.partitionKey) || self.engine in ["dynamodb"]'
                - message: passwordGeneration is an option of postgres, redis only;
                    remove it
                  rule: '!has(self.passwordGeneration) || self.engine in ["postgres","redis"]'
                - message: region is an option of dynamodb, kinesis, parameter, s3,
                    secret, sns, sqs only; remove it
                  rule: '!has(self.region) || self.engine in ["dynamodb","kinesis","parameter","s3","secret","sns","sqs"]'
                - message: restoreFrom is an option of dynamodb, postgres only; remove
                    it
                  rule: '!has(self.restoreFrom) || self.engine in ["dynamodb","postgres"]'
                - message: retentionDays is an option of s3 only; remove it
                  rule: '!has(self.retentionDays) || self.engine in ["s3"]'
                - message: retentionHours is an option of kinesis only; remove it
                  rule: '!has(self.retentionHours) || self.engine in ["kinesis"]'
                - message: retentionSeconds is an option of sqs only; remove it
                  rule: '!has(self.retentionSeconds) || self.engine in ["sqs"]'
                - message: size is an option of postgres, redis only; remove it
                  rule: '!has(self.size) || self.engine in ["postgres","redis"]'
                - message: sortKey is an option of dynamodb only; remove it
                  rule: '!has(self.sortKey) || self.engine in ["dynamodb"]'
                - message: storageGB is an option of postgres only; remove it
                  rule: '!has(self.storageGB) || self.engine in ["postgres"]'
                - message: subscribers is an option of sns only; remove it
                  rule: '!has(self.subscribers) || self.engine in ["sns"]'
                - message: ttl is an option of dynamodb only; remove it
                  rule: '!has(self.ttl) || self.engine in ["dynamodb"]'
                - message: value is an option of parameter only; remove it
                  rule: '!has(self.value) || self.engine in ["parameter"]'
                - message: version is an option of postgres only; remove it
                  rule: '!has(self.version) || self.engine in ["postgres"]'
                - message: visibilityTimeoutSeconds is an option of sqs only; remove
                    it
                  rule: '!has(self.visibilityTimeoutSeconds) || self.engine in ["sqs"]'
                - message: existing cannot be changed; ask for a new resource under
                    another name
                  rule: has(self.existing) == has(oldSelf.existing) && (!has(self.existing)
                    || self.existing == oldSelf.existing)
                - message: movedFrom cannot be changed or removed, since the resource's
                    name follows from it; put it back
                  rule: has(self.existing) || (has(self.movedFrom) == has(oldSelf.movedFrom)
                    && (!has(self.movedFrom) || self.movedFrom == oldSelf.movedFrom))
                - message: replace is for an entry with existing; remove it
                  rule: '!has(self.replace) || has(self.existing)'
                - message: existing is not the name of a stream; write its name alone,
                    as AWS shows it
                  rule: self.engine != "kinesis" || !has(self.existing) || self.existing.matches("^[A-Za-z0-9_.-]{1,128}$")
                - message: existing is not the name of a parameter; write its name
                    alone, as AWS shows it
                  rule: self.engine != "parameter" || !has(self.existing) || self.existing.matches("^([A-Za-z0-9_.-]+|(/[A-Za-z0-9_.-]+)+)$")
                - message: existing is not the name of a database; write its name
                    alone, as AWS shows it
                  rule: self.engine != "postgres" || !has(self.existing) || self.existing.matches("^[a-z][a-z0-9-]*$")
                - message: existing is not the name of a cache; write its name alone,
                    as AWS shows it
                  rule: self.engine != "redis" || !has(self.existing) || self.existing.matches("^[a-z][a-z0-9-]*$")
                - message: existing is not the name of a bucket; write its name alone,
                    as AWS shows it
                  rule: self.engine != "s3" || !has(self.existing) || self.existing.matches("^[A-Za-z0-9_.-]{3,}$")
                - message: existing is not the name of a topic; write its name alone,
                    as AWS shows it
                  rule: self.engine != "sns" || !has(self.existing) || self.existing.matches("^[A-Za-z0-9_-]+([.]fifo)?$")
                - message: existing is not the name of a queue; write its name alone,
                    as AWS shows it
                  rule: self.engine != "sqs" || !has(self.existing) || self.existing.matches("^([A-Za-z0-9_-]{1,80}|[A-Za-z0-9_-]{1,75}[.]fifo)$")
                - message: 'engine dynamodb takes only these in actions: dynamodb:PartiQLSelect,
                    dynamodb:PartiQLInsert, dynamodb:PartiQLUpdate, dynamodb:PartiQLDelete,
                    dynamodb:UpdateItem, dynamodb:DeleteItem, dynamodb:DescribeTimeToLive'
                  rule: self.engine != "dynamodb" || (!has(self.actions) || self.actions.all(action,
                    action in ["dynamodb:PartiQLSelect","dynamodb:PartiQLInsert","dynamodb:PartiQLUpdate","dynamodb:PartiQLDelete","dynamodb:UpdateItem","dynamodb:DeleteItem","dynamodb:DescribeTimeToLive"]))
                    && (!has(self.grants) || self.grants.all(grant, !has(grant.actions)
                    || grant.actions.all(action, action in ["dynamodb:PartiQLSelect","dynamodb:PartiQLInsert","dynamodb:PartiQLUpdate","dynamodb:PartiQLDelete","dynamodb:UpdateItem","dynamodb:DeleteItem","dynamodb:DescribeTimeToLive"])))
                - message: engine kinesis has no actions to add; remove actions
                  rule: self.engine != "kinesis" || (!has(self.actions) || size(self.actions)
                    == 0) && (!has(self.grants) || self.grants.all(grant, !has(grant.actions)
                    || size(grant.actions) == 0))
                - message: engine parameter has no access that only writes; set access
                    to read or readwrite
                  rule: self.engine != "parameter" || (self.access != 'write') &&
                    (!has(self.grants) || self.grants.all(grant, grant.access != 'write'))
                - message: 'engine parameter takes only these in actions: ssm:GetParameterHistory'
                  rule: self.engine != "parameter" || (!has(self.actions) || self.actions.all(action,
                    action in ["ssm:GetParameterHistory"])) && (!has(self.grants)
                    || self.grants.all(grant, !has(grant.actions) || grant.actions.all(action,
                    action in ["ssm:GetParameterHistory"])))
                - message: 'engine postgres hands out a password that can write; set
                    access: readwrite'
                  rule: self.engine != "postgres" || self.access == 'readwrite'
                - message: engine postgres has no actions to add; remove actions
                  rule: self.engine != "postgres" || (!has(self.actions) || size(self.actions)
                    == 0) && (!has(self.grants) || self.grants.all(grant, !has(grant.actions)
                    || size(grant.actions) == 0))
                - message: 'engine redis hands out a password that can write; set
                    access: readwrite'
                  rule: self.engine != "redis" || self.access == 'readwrite'
                - message: engine redis has no actions to add; remove actions
                  rule: self.engine != "redis" || (!has(self.actions) || size(self.actions)
                    == 0) && (!has(self.grants) || self.grants.all(grant, !has(grant.actions)
                    || size(grant.actions) == 0))
                - message: 'engine s3 takes only these in actions: s3:GetObjectTagging,
                    s3:PutObjectTagging, s3:DeleteObjectTagging, s3:GetObjectVersionTagging,
                    s3:GetObjectAttributes, s3:ListBucketVersions, s3:ListBucketMultipartUploads,
                    s3:DeleteObject, s3:DeleteObjectVersion, s3:RestoreObject, s3:ListBucket,
                    s3:PutObjectVersionTagging, s3:DeleteObjectVersionTagging, s3:GetObjectVersionAttributes'
                  rule: self.engine != "s3" || (!has(self.actions) || self.actions.all(action,
                    action in ["s3:GetObjectTagging","s3:PutObjectTagging","s3:DeleteObjectTagging","s3:GetObjectVersionTagging","s3:GetObjectAttributes","s3:ListBucketVersions","s3:ListBucketMultipartUploads","s3:DeleteObject","s3:DeleteObjectVersion","s3:RestoreObject","s3:ListBucket","s3:PutObjectVersionTagging","s3:DeleteObjectVersionTagging","s3:GetObjectVersionAttributes"]))
                    && (!has(self.grants) || self.grants.all(grant, !has(grant.actions)
                    || grant.actions.all(action, action in ["s3:GetObjectTagging","s3:PutObjectTagging","s3:DeleteObjectTagging","s3:GetObjectVersionTagging","s3:GetObjectAttributes","s3:ListBucketVersions","s3:ListBucketMultipartUploads","s3:DeleteObject","s3:DeleteObjectVersion","s3:RestoreObject","s3:ListBucket","s3:PutObjectVersionTagging","s3:DeleteObjectVersionTagging","s3:GetObjectVersionAttributes"])))
                - message: 'engine secret takes only these in actions: secretsmanager:ListSecretVersionIds,
                    secretsmanager:UpdateSecretVersionStage'
                  rule: self.engine != "secret" || (!has(self.actions) || self.actions.all(action,
                    action in ["secretsmanager:ListSecretVersionIds","secretsmanager:UpdateSecretVersionStage"]))
                    && (!has(self.grants) || self.grants.all(grant, !has(grant.actions)
                    || grant.actions.all(action, action in ["secretsmanager:ListSecretVersionIds","secretsmanager:UpdateSecretVersionStage"])))
                - message: engine sns has no actions to add; remove actions
                  rule: self.engine != "sns" || (!has(self.actions) || size(self.actions)
                    == 0) && (!has(self.grants) || self.grants.all(grant, !has(grant.actions)
                    || size(grant.actions) == 0))
                - message: 'engine sqs takes only these in actions: sqs:PurgeQueue'
                  rule: self.engine != "sqs" || (!has(self.actions) || self.actions.all(action,
                    action in ["sqs:PurgeQueue"])) && (!has(self.grants) || self.grants.all(grant,
                    !has(grant.actions) || grant.actions.all(action, action in ["sqs:PurgeQueue"])))
                - message: only a topic has subscribers; remove subscribe from its
                    grants
                  rule: '!has(self.grants) || self.engine == ''sns'' || self.grants.all(grant,
                    !has(grant.subscribe))'
                - message: engine postgres hands out a password, which cannot be taken
                    back from another Workload; remove grants
                  rule: '!has(self.grants) || self.engine != "postgres"'
                - message: engine redis hands out a password, which cannot be taken
                    back from another Workload; remove grants
                  rule: '!has(self.grants) || self.engine != "redis"'
              default: {}
              description: The resources, by a name that also starts their variables.
              maxProperties: 25
              type: object
              x-kubernetes-validations:
              - message: name each resource with up to 63 lower-case letters, digits
                  and single hyphens, such as uploads
                rule: self.all(name, size(name) <= 63 && name.matches('^[a-z](-?[a-z0-9])*$'))
              - messageExpression: '"%s.notify names %s, which is not an entry of
                  this Workload; name one whose engine is sqs or sns".format(self.filter(name,
                  has(self[name].notify) && self[name].notify.exists(item, !(item.to
                  in self))).map(name, [name, self[name].notify.filter(item, !(item.to
                  in self)).map(item, item.to)[0]])[0])'
                rule: '!self.exists(name, has(self[name].notify) && self[name].notify.exists(item,
                  !(item.to in self)))'
              - messageExpression: '"%s.notify names %s, whose engine is not sqs or
                  sns; name another entry".format(self.filter(name, has(self[name].notify)
                  && self[name].notify.exists(item, item.to in self && !(self[item.to].engine
                  in ["sqs","sns"]))).map(name, [name, self[name].notify.filter(item,
                  item.to in self && !(self[item.to].engine in ["sqs","sns"])).map(item,
                  item.to)[0]])[0])'
                rule: '!self.exists(name, has(self[name].notify) && self[name].notify.exists(item,
                  item.to in self && !(self[item.to].engine in ["sqs","sns"])))'
              - messageExpression: '"%s.notify names %s, which is a FIFO queue, and
                  AWS does not deliver to one from there; name a standard queue".format(self.filter(name,
                  has(self[name].notify) && self[name].notify.exists(item, item.to
                  in self && has(self[item.to].fifo) && self[item.to].fifo)).map(name,
                  [name, self[name].notify.filter(item, item.to in self && has(self[item.to].fifo)
                  && self[item.to].fifo).map(item, item.to)[0]])[0])'
                rule: '!self.exists(name, has(self[name].notify) && self[name].notify.exists(item,
                  item.to in self && has(self[item.to].fifo) && self[item.to].fifo))'
              - messageExpression: '"%s.notify names %s, which is in another region;
                  name an entry in the same one".format(self.filter(name, has(self[name].notify)
                  && self[name].notify.exists(item, item.to in self && (has(self[item.to].region)
                  ? self[item.to].region : "us-east-1") != (has(self[name].region)
                  ? self[name].region : "us-east-1"))).map(name, [name, self[name].notify.filter(item,
                  item.to in self && (has(self[item.to].region) ? self[item.to].region
                  : "us-east-1") != (has(self[name].region) ? self[name].region :
                  "us-east-1")).map(item, item.to)[0]])[0])'
                rule: '!self.exists(name, has(self[name].notify) && self[name].notify.exists(item,
                  item.to in self && (has(self[item.to].region) ? self[item.to].region
                  : "us-east-1") != (has(self[name].region) ? self[name].region :
                  "us-east-1")))'
              - messageExpression: '"%s.notify names %s, but S3 cannot publish to
                  a topic whose key AWS manages, so such a topic gets a key of its
                  own; add kms to awslab:services".format(self.filter(name, has(self[name].notify)
                  && self[name].notify.exists(item, item.to in self && self[item.to].engine
                  == "sns")).map(name, [name, self[name].notify.filter(item, item.to
                  in self && self[item.to].engine == "sns").map(item, item.to)[0]])[0])'
                rule: '!self.exists(name, has(self[name].notify) && self[name].notify.exists(item,
                  item.to in self && self[item.to].engine == "sns"))'
              - messageExpression: '"%s.subscribers names %s, which is not an entry
                  of this Workload; name one whose engine is sqs".format(self.filter(name,
                  has(self[name].subscribers) && self[name].subscribers.exists(item,
                  !(item in self))).map(name, [name, self[name].subscribers.filter(item,
                  !(item in self)).map(item, item)[0]])[0])'
                rule: '!self.exists(name, has(self[name].subscribers) && self[name].subscribers.exists(item,
                  !(item in self)))'
              - messageExpression: '"%s.subscribers names %s, whose engine is not
                  sqs; name another entry".format(self.filter(name, has(self[name].subscribers)
                  && self[name].subscribers.exists(item, item in self && !(self[item].engine
                  in ["sqs"]))).map(name, [name, self[name].subscribers.filter(item,
                  item in self && !(self[item].engine in ["sqs"])).map(item, item)[0]])[0])'
                rule: '!self.exists(name, has(self[name].subscribers) && self[name].subscribers.exists(item,
                  item in self && !(self[item].engine in ["sqs"])))'
              - messageExpression: '"%s.subscribers names %s, which is a FIFO queue,
                  and AWS does not deliver to one from there; name a standard queue".format(self.filter(name,
                  has(self[name].subscribers) && self[name].subscribers.exists(item,
                  item in self && has(self[item].fifo) && self[item].fifo)).map(name,
                  [name, self[name].subscribers.filter(item, item in self && has(self[item].fifo)
                  && self[item].fifo).map(item, item)[0]])[0])'
                rule: '!self.exists(name, has(self[name].subscribers) && self[name].subscribers.exists(item,
                  item in self && has(self[item].fifo) && self[item].fifo))'
              - messageExpression: '"%s.subscribers names %s, which is in another
                  region; name an entry in the same one".format(self.filter(name,
                  has(self[name].subscribers) && self[name].subscribers.exists(item,
                  item in self && (has(self[item].region) ? self[item].region : "us-east-1")
                  != (has(self[name].region) ? self[name].region : "us-east-1"))).map(name,
                  [name, self[name].subscribers.filter(item, item in self && (has(self[item].region)
                  ? self[item].region : "us-east-1") != (has(self[name].region) ?
                  self[name].region : "us-east-1")).map(item, item)[0]])[0])'
                rule: '!self.exists(name, has(self[name].subscribers) && self[name].subscribers.exists(item,
                  item in self && (has(self[item].region) ? self[item].region : "us-east-1")
                  != (has(self[name].region) ? self[name].region : "us-east-1")))'
            serviceAccount:
              description: 'The ServiceAccount that is made and given the role. Unset:
                the Workload''s name.'
              maxLength: 253
              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              type: string
            uses:
              additionalProperties:
                properties:
                  access:
                    default: read
                    description: What this Workload's role may do, if the owner grants
                      it.
                    enum:
                    - read
                    - write
                    - readwrite
                    type: string
                  actions:
                    description: More actions, if the owner grants them.
                    items:
                      maxLength: 100
                      pattern: ^[a-z0-9-]+:\w+$
                      type: string
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: set
                  namespace:
                    description: 'That Workload''s namespace. Unset: this one.'
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  resource:
                    description: The resource's name in that Workload.
                    maxLength: 63
                    pattern: ^[a-z](-?[a-z0-9])*$
                    type: string
                  subscribers:
                    description: Queues of this Workload that get each message of
                      that topic.
                    items:
                      maxLength: 63
                      pattern: ^[a-z](-?[a-z0-9])*$
                      type: string
                    maxItems: 24
                    type: array
                    x-kubernetes-list-type: set
                  workload:
                    description: The Workload that has the resource.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    type: string
                required:
                - workload
                - resource
                type: object
              description: Other Workloads' resources, by a name that starts their
                variables here.
              maxProperties: 25
              type: object
              x-kubernetes-map-type: atomic
              x-kubernetes-validations:
              - message: name each resource with up to 63 lower-case letters, digits
                  and single hyphens, such as uploads
                rule: self.all(name, size(name) <= 63 && name.matches('^[a-z](-?[a-z0-9])*$'))
          type: object
          x-kubernetes-validations:
          - message: uses and resources have the same name, and so the same variables;
              rename the one in uses
            rule: '!has(self.uses) || !has(self.resources) || self.uses.all(name,
              !(name in self.resources))'
          - message: a role's policy has room for 25 resources and uses together;
              split the Workload
            rule: '!has(self.uses) || !has(self.resources) || size(self.uses) + size(self.resources)
              <= 25'
          - message: the subscribers in uses must be entries of this Workload whose
              engine is sqs, and no FIFO queues
            rule: '!has(self.uses) || self.uses.all(name, !has(self.uses[name].subscribers)
              || self.uses[name].subscribers.all(queue, has(self.resources) && queue
              in self.resources && self.resources[queue].engine == ''sqs'' && !(has(self.resources[queue].fifo)
              && self.resources[queue].fifo)))'
        status:
          properties:
            attachedPolicies:
              description: How many policies are attached to its role.
              type: integer
            claims:
              description: The resources that it has taken over or waits for, by their
                label platform.io/resource.
              items:
                type: string
              type: array
            deletionPolicy:
              description: The deletion policy that is in force, or Changing.
              type: string
            entries:
              additionalProperties:
                type: string
              description: Owned for each entry, or Waiting while its resource has
                another owner.
              type: object
              x-kubernetes-map-type: atomic
            entryPolicies:
              additionalProperties:
                type: string
              description: The deletion policies of single entries that it was last
                composed with.
              type: object
              x-kubernetes-map-type: atomic
            observedGeneration:
              description: The metadata.generation that the status describes.
              type: integer
            origins:
              additionalProperties:
                type: string
              description: Where the resource of each entry with existing or movedFrom
                has come from.
              type: object
              x-kubernetes-map-type: atomic
            permissionSets:
              description: How many of those its role was last composed with.
              type: integer
            policyExcess:
              description: By how many characters its role's policy is too long.
              type: integer
            roleArn:
              description: The workload's IAM role.
              type: string
            uses:
              description: How many uses its role was last composed with.
              type: integer
          type: object
      type: object
  served: true
