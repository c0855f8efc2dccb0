enforcedCompositionRef:
  name: appworkloadcaches.storage.platform.io
group: storage.platform.io
names:
  categories:
  - catalog
  kind: AppWorkloadCache
  plural: appworkloadcaches
scope: Namespaced
versions:
- name: v1alpha1
  referenceable: true
  schema:
    openAPIV3Schema:
      description: A Redis cache.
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
              description: Keeps a replica in another zone.
              type: boolean
            passwordGeneration:
              description: Raise it to get a new password.
              maximum: 1000000
              minimum: 1
              type: integer
            size:
              default: small
              description: cache.t4g.small, cache.m7g.large or cache.m7g.2xlarge.
              enum:
              - small
              - medium
              - large
              type: string
          type: object
          x-kubernetes-validations:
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
