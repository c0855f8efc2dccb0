enforcedCompositionRef:
  name: appworkloadbuckets.storage.platform.io
group: storage.platform.io
names:
  categories:
  - catalog
  kind: AppWorkloadBucket
  plural: appworkloadbuckets
scope: Namespaced
versions:
- name: v1alpha1
  referenceable: true
  schema:
    openAPIV3Schema:
      description: A bucket and the policy to use it.
      properties:
        spec:
          default: {}
          properties:
            cors:
              description: With enabled, browsers on allowedOrigins may read and upload.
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
            deletionPolicy:
              default: Retain
              description: With Delete, removing the object deletes its data too.
              enum:
              - Retain
              - Delete
              type: string
            oldVersionDays:
              description: An object's old versions expire this many days after they
                were replaced or deleted. Current ones stay.
              maximum: 36500
              minimum: 1
              type: integer
            region:
              description: 'The AWS region. Unset: the stack''s.'
              maxLength: 30
              pattern: ^[a-z0-9-]+$
              type: string
            retentionDays:
              description: Objects expire after this many days, and their old versions
                after as many more unless oldVersionDays is set.
              maximum: 36500
              minimum: 1
              type: integer
            whenGone:
              description: 'What happens when the resource is not in AWS. Unset: Report
                on real AWS for a bucket, table or database and for what was adopted
                or moved; otherwise StartEmpty.'
              enum:
              - Report
              - StartEmpty
              type: string
            workloadRef:
              description: The Workload in this namespace whose role gets the policy.
              properties:
                name:
                  description: The Workload's name.
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  type: string
              required:
              - name
              type: object
          type: object
          x-kubernetes-validations:
          - message: region cannot be changed; ask for a new resource under another
              name
            rule: has(self.region) == has(oldSelf.region) && (!has(self.region) ||
              self.region == oldSelf.region)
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
            observedGeneration:
              description: The metadata.generation that the status describes.
              type: integer
            policyArn:
              description: The IAM policy that gives access.
              type: string
          type: object
      type: object
  served: true
