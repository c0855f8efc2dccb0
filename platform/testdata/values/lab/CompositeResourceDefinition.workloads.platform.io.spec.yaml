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
            resources:
              additionalProperties:
                properties:
                  access:
                    default: read
                    description: What the workload's role may do.
                    enum:
                    - read
                    - readwrite
                    type: string
                  cors:
                    description: With enabled, browsers on allowedOrigins may read
                      and upload.
                    properties:
                      allowedOrigins:
                        items:
                          maxLength: 270
                          pattern: ^(\*|https?://(\*\.)?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?(:[0-9]{1,5})?)$
                          type: string
                        maxItems: 50
                        type: array
                      enabled:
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
                        maximum: 1000
                        minimum: 1
                        type: integer
                    type: object
                    x-kubernetes-map-type: atomic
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
                          - readwrite
                          type: string
                        namespace:
                          description: 'That Workload''s namespace. Unset: this one.'
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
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
                          maxLength: 255
                          pattern: ^[A-Za-z0-9_.-]+$
                          type: string
                        sortKey:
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
                  notify:
                    description: Tells a queue or topic of this Workload about each
                      new object whose key has the prefix and the suffix.
                    items:
                      properties:
                        prefix:
                          maxLength: 200
                          pattern: ^[A-Za-z0-9!_.()/-]+$
                          type: string
                        suffix:
                          maxLength: 200
                          pattern: ^[A-Za-z0-9!_.()/-]+$
                          type: string
                        to:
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
                  partitionKey:
                    description: The string attribute that is the partition key.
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
                  retentionDays:
                    description: Objects expire after this many days, and their old
                      versions after as many more.
                    maximum: 36500
                    minimum: 1
                    type: integer
                  retentionHours:
                    description: How long records are kept.
                    maximum: 8760
                    minimum: 24
                    type: integer
                  size:
                    description: See the engine.
                    enum:
                    - small
                    - medium
                    - large
                    type: string
                  sortKey:
                    description: The string attribute that is the sort key.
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
                    description: The major version, in quotes.
                    enum:
                    - "15"
                    - "16"
                    type: string
                    x-kubernetes-validations:
                    - message: RDS cannot go back to an older version
                      rule: self >= oldSelf
                  visibilityTimeoutSeconds:
                    description: How long a received message stays hidden.
                    maximum: 43200
                    minimum: 1
                    type: integer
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
                - message: an index needs two different keys, and one without a sortKey
                    gets the table's partitionKey as that; give it another partitionKey
                    or sortKey
                  rule: '!has(self.indexes) || self.indexes.all(name, self.indexes[name].partitionKey
                    != (has(self.indexes[name].sortKey) ? self.indexes[name].sortKey
                    : has(self.partitionKey) ? self.partitionKey : ''id''))'
                - message: 'the provider cannot delete the last index of a table;
                    write indexes: {}, and `awslab status` gives the command that
                    does'
                  rule: '!has(oldSelf.indexes) || size(oldSelf.indexes) == 0 || has(self.indexes)'
                - message: ttl names a number and every key is a string, so no item
                    could have both; use another attribute for one of them
                  rule: '!has(self.ttl) || (self.ttl != (has(self.partitionKey) ?
                    self.partitionKey : ''id'') && !(has(self.sortKey) && self.sortKey
                    == self.ttl) && (!has(self.indexes) || self.indexes.all(name,
                    self.indexes[name].partitionKey != self.ttl && !(has(self.indexes[name].sortKey)
                    && self.indexes[name].sortKey == self.ttl))))'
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
                - message: passwordGeneration cannot go back, since that would bring
                    an old password back; keep it or raise it
                  rule: '!has(oldSelf.passwordGeneration) || (has(self.passwordGeneration)
                    && self.passwordGeneration >= oldSelf.passwordGeneration)'
                - message: the kind of engine postgres is database; write that, or
                    leave kind out
                  rule: self.engine != "postgres" || !has(self.kind) || self.kind
                    == "database"
                - message: 'engine postgres hands out a password that can write; set
                    access: readwrite'
                  rule: self.engine != "postgres" || self.access == 'readwrite'
                - message: the kind of engine redis is cache; write that, or leave
                    kind out
                  rule: self.engine != "redis" || !has(self.kind) || self.kind ==
                    "cache"
                - message: 'engine redis hands out a password that can write; set
                    access: readwrite'
                  rule: self.engine != "redis" || self.access == 'readwrite'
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
                - message: notify is an option of s3 only; remove it
                  rule: '!has(self.notify) || self.engine in ["s3"]'
                - message: partitionKey is an option of dynamodb only; remove it
                  rule: '!has(self.partitionKey) || self.engine in ["dynamodb"]'
                - message: passwordGeneration is an option of postgres, redis only;
                    remove it
                  rule: '!has(self.passwordGeneration) || self.engine in ["postgres","redis"]'
                - message: region is an option of dynamodb, kinesis, parameter, s3,
                    secret, sns, sqs only; remove it
                  rule: '!has(self.region) || self.engine in ["dynamodb","kinesis","parameter","s3","secret","sns","sqs"]'
                - message: retentionDays is an option of s3 only; remove it
                  rule: '!has(self.retentionDays) || self.engine in ["s3"]'
                - message: retentionHours is an option of kinesis only; remove it
                  rule: '!has(self.retentionHours) || self.engine in ["kinesis"]'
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
                    - readwrite
                    type: string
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
        status:
          properties:
            deletionPolicy:
              description: The deletion policy that is in force, or Changing.
              type: string
            observedGeneration:
              description: The metadata.generation that the status describes.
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
