enforcedCompositionRef:
  name: postgresinstances.platform.example.com
group: platform.example.com
names:
  categories:
  - catalog
  kind: PostgresInstance
  plural: postgresinstances
scope: Namespaced
versions:
- name: v1alpha1
  referenceable: true
  schema:
    openAPIV3Schema:
      description: A database with a password.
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
            highAvailability:
              default: false
              description: Keeps a standby in another zone.
              type: boolean
            maxStorageGB:
              description: RDS grows the volume by itself, up to this size.
              maximum: 1000
              minimum: 22
              type: integer
            passwordGeneration:
              description: Raise it to get a new password.
              maximum: 1000000
              minimum: 1
              type: integer
            restoreFrom:
              description: The name or ARN of a snapshot to make it from, while it
                does not exist.
              maxLength: 400
              pattern: ^[A-Za-z][A-Za-z0-9:/._-]*$
              type: string
            size:
              default: small
              description: db.t3.medium, db.m5.large or db.m5.2xlarge.
              enum:
              - small
              - medium
              - large
              type: string
            storageGB:
              default: 20
              description: The size of its gp3 volume. It can only grow, by 10% or
                more at a time.
              maximum: 1000
              minimum: 20
              type: integer
              x-kubernetes-validations:
              - message: RDS cannot shrink a volume; keep the size or raise it
                rule: self >= oldSelf
              - message: RDS grows a volume only by 10% or more; raise it further
                rule: self <= oldSelf || self * 10 >= oldSelf * 11
            version:
              default: "16"
              description: The major version from 15 to 18, in quotes, or the least
                minor version, such as "17.4".
              maxLength: 5
              type: string
              x-kubernetes-validations:
              - message: write a version from "15" to "18", or one of their minor
                  versions, such as "17.4"
                rule: self.matches('^1[5-8]([.][1-9][0-9]?)?$')
            whenGone:
              description: 'What happens when the resource is not in AWS. Unset: Report
                on real AWS for a bucket, table or database and for what was adopted
                or moved; otherwise StartEmpty.'
              enum:
              - Report
              - StartEmpty
              type: string
          type: object
          x-kubernetes-validations:
          - message: RDS needs maxStorageGB to be at least 10% above storageGB; raise
              it, or remove it
            rule: '!has(self.maxStorageGB) || !has(self.storageGB) || self.maxStorageGB
              * 10 >= self.storageGB * 11'
          - message: passwordGeneration cannot go back, since that would bring an
              old password back; keep it or raise it
            rule: '!has(oldSelf.passwordGeneration) || (has(self.passwordGeneration)
              && self.passwordGeneration >= oldSelf.passwordGeneration)'
        status:
          properties:
            awsName:
              description: The resource's name in AWS.
              type: string
            claims:
              description: The resources that it has taken over or waits for, by their
                label platform.io/resource.
              items:
                type: string
              type: array
            deletionPolicy:
              description: The deletion policy that is in force, or Changing.
              type: string
            endpoint:
              description: Its host name.
              type: string
            observedGeneration:
              description: The metadata.generation that the status describes.
              type: integer
          type: object
      type: object
  served: true
