policy: |-
  {
    "Version": "2012-10-17",
    "Statement": [
      {
        "Effect": "Allow",
        "Action": [
          "apigateway:GET",
          "apigateway:POST",
          "apigateway:PUT",
          "apigateway:PATCH",
          "apigateway:DELETE",
          "kms:DescribeKey",
          "eks:CreatePodIdentityAssociation",
          "eks:DescribePodIdentityAssociation",
          "eks:UpdatePodIdentityAssociation",
          "eks:DeletePodIdentityAssociation",
          "eks:TagResource",
          "eks:UntagResource",
          "elasticache:DescribeCacheClusters",
          "lambda:ListTags",
          "lambda:TagResource",
          "lambda:UntagResource",
          "rds:DescribeDBInstances"
        ],
        "Resource": [
          "arn:aws:apigateway:*::/restapis*",
          "arn:aws:apigateway:*::/tags/*",
          "arn:aws:kms:*:012345678901:key/*",
          "arn:aws:eks:*:012345678901:cluster/main",
          "arn:aws:eks:*:012345678901:podidentityassociation/main/*",
          "arn:aws:elasticache:*:012345678901:cluster:*",
          "arn:aws:lambda:*:012345678901:event-source-mapping:*",
          "arn:aws:rds:*:012345678901:db:*"
        ]
      },
      {
        "Effect": "Allow",
        "Action": [
          "dynamodb:CreateTable",
          "dynamodb:DeleteTable",
          "dynamodb:DescribeTable",
          "dynamodb:UpdateTable",
          "dynamodb:DescribeContinuousBackups",
          "dynamodb:UpdateContinuousBackups",
          "dynamodb:DescribeTimeToLive",
          "dynamodb:UpdateTimeToLive",
          "dynamodb:ListTagsOfResource",
          "dynamodb:TagResource",
          "dynamodb:UntagResource",
          "elasticache:CreateReplicationGroup",
          "elasticache:ModifyReplicationGroup",
          "elasticache:DeleteReplicationGroup",
          "elasticache:DescribeReplicationGroups",
          "elasticache:IncreaseReplicaCount",
          "elasticache:DecreaseReplicaCount",
          "elasticache:CreateCacheSubnetGroup",
          "elasticache:ModifyCacheSubnetGroup",
          "elasticache:DeleteCacheSubnetGroup",
          "elasticache:DescribeCacheSubnetGroups",
          "elasticache:CreateSnapshot",
          "elasticache:ListTagsForResource",
          "elasticache:AddTagsToResource",
          "elasticache:RemoveTagsFromResource",
          "kinesis:CreateStream",
          "kinesis:DeleteStream",
          "kinesis:DescribeStreamSummary",
          "kinesis:StartStreamEncryption",
          "kinesis:UpdateShardCount",
          "kinesis:IncreaseStreamRetentionPeriod",
          "kinesis:DecreaseStreamRetentionPeriod",
          "kinesis:UpdateStreamMode",
          "kinesis:EnableEnhancedMonitoring",
          "kinesis:DisableEnhancedMonitoring",
          "kinesis:ListTagsForStream",
          "kinesis:AddTagsToStream",
          "kinesis:RemoveTagsFromStream",
          "lambda:CreateFunction",
          "lambda:DeleteFunction",
          "lambda:GetFunction",
          "lambda:GetFunctionConfiguration",
          "lambda:GetFunctionCodeSigningConfig",
          "lambda:ListVersionsByFunction",
          "lambda:UpdateFunctionCode",
          "lambda:UpdateFunctionConfiguration",
          "lambda:PublishVersion",
          "lambda:PutFunctionConcurrency",
          "lambda:DeleteFunctionConcurrency",
          "lambda:AddPermission",
          "lambda:RemovePermission",
          "lambda:GetPolicy",
          "lambda:ListTags",
          "lambda:TagResource",
          "lambda:UntagResource",
          "rds:CreateDBInstance",
          "rds:ModifyDBInstance",
          "rds:DeleteDBInstance",
          "rds:CreateDBSnapshot",
          "rds:CreateDBSubnetGroup",
          "rds:ModifyDBSubnetGroup",
          "rds:DeleteDBSubnetGroup",
          "rds:DescribeDBSubnetGroups",
          "rds:ListTagsForResource",
          "rds:AddTagsToResource",
          "rds:RemoveTagsFromResource",
          "rds:RestoreDBInstanceFromDBSnapshot",
          "sns:CreateTopic",
          "sns:DeleteTopic",
          "sns:GetTopicAttributes",
          "sns:SetTopicAttributes",
          "sns:ListTagsForResource",
          "sns:TagResource",
          "sns:UntagResource",
          "sns:Subscribe",
          "sns:Unsubscribe",
          "sns:GetSubscriptionAttributes",
          "sns:SetSubscriptionAttributes",
          "sns:ListSubscriptionsByTopic",
          "sqs:CreateQueue",
          "sqs:DeleteQueue",
          "sqs:GetQueueAttributes",
          "sqs:SetQueueAttributes",
          "sqs:GetQueueUrl",
          "sqs:ListQueueTags",
          "sqs:TagQueue",
          "sqs:UntagQueue"
        ],
        "Resource": [
          "arn:aws:dynamodb:*:012345678901:table/staging-*",
          "arn:aws:elasticache:*:012345678901:replicationgroup:staging-*",
          "arn:aws:elasticache:*:012345678901:cluster:staging-*",
          "arn:aws:elasticache:*:012345678901:subnetgroup:staging-*",
          "arn:aws:elasticache:*:012345678901:snapshot:staging-*",
          "arn:aws:elasticache:*:012345678901:parametergroup:*",
          "arn:aws:kinesis:*:012345678901:stream/staging-*",
          "arn:aws:lambda:*:012345678901:function:staging-*",
          "arn:aws:rds:*:012345678901:db:staging-*",
          "arn:aws:rds:*:012345678901:subgrp:staging-*",
          "arn:aws:rds:*:012345678901:snapshot:staging-*",
          "arn:aws:rds:*:012345678901:snapshot:rds:staging-*",
          "arn:aws:rds:*:012345678901:og:default*",
          "arn:aws:rds:*:012345678901:pg:default*",
          "arn:aws:sns:*:012345678901:staging-*",
          "arn:aws:sqs:*:012345678901:staging-*"
        ],
        "Condition": {
          "StringEqualsIfExists": {
            "aws:ResourceTag/awslab-prefix": [
              "staging"
            ]
          }
        }
      },
      {
        "Effect": "Allow",
        "Action": [
          "kinesis:DescribeLimits",
          "lambda:GetEventSourceMapping"
        ],
        "Resource": [
          "*"
        ]
      },
      {
        "Effect": "Allow",
        "Action": [
          "lambda:CreateEventSourceMapping",
          "lambda:UpdateEventSourceMapping",
          "lambda:DeleteEventSourceMapping"
        ],
        "Resource": [
          "*"
        ],
        "Condition": {
          "ArnLike": {
            "lambda:FunctionArn": [
              "arn:aws:lambda:*:012345678901:function:staging-*"
            ]
          }
        }
      },
      {
        "Effect": "Allow",
        "Action": [
          "s3:CreateBucket",
          "s3:DeleteBucket",
          "s3:ListBucket",
          "s3:ListBucketVersions",
          "s3:GetBucketAcl",
          "s3:GetBucketCORS",
          "s3:PutBucketCORS",
          "s3:GetBucketWebsite",
          "s3:GetBucketVersioning",
          "s3:PutBucketVersioning",
          "s3:GetAccelerateConfiguration",
          "s3:GetBucketRequestPayment",
          "s3:GetBucketLogging",
          "s3:GetLifecycleConfiguration",
          "s3:PutLifecycleConfiguration",
          "s3:GetReplicationConfiguration",
          "s3:GetEncryptionConfiguration",
          "s3:PutEncryptionConfiguration",
          "s3:GetBucketObjectLockConfiguration",
          "s3:GetBucketPolicy",
          "s3:PutBucketPolicy",
          "s3:DeleteBucketPolicy",
          "s3:GetBucketPublicAccessBlock",
          "s3:PutBucketPublicAccessBlock",
          "s3:GetBucketOwnershipControls",
          "s3:PutBucketOwnershipControls",
          "s3:GetBucketTagging",
          "s3:PutBucketTagging",
          "s3:ListTagsForResource",
          "s3:TagResource",
          "s3:UntagResource",
          "s3:GetObject",
          "s3:PutObject",
          "s3:PutObjectAcl",
          "s3:GetObjectTagging",
          "s3:PutObjectTagging",
          "s3:DeleteObject",
          "s3:DeleteObjectVersion",
          "s3:GetBucketNotification",
          "s3:PutBucketNotification"
        ],
        "Resource": [
          "arn:aws:s3:::staging-*"
        ],
        "Condition": {
          "StringEqualsIfExists": {
            "aws:ResourceTag/awslab-prefix": [
              "staging"
            ],
            "s3:ResourceAccount": [
              "012345678901"
            ]
          }
        }
      },
      {
        "Effect": "Deny",
        "Action": [
          "apigateway:*",
          "dynamodb:*",
          "eks:*",
          "elasticache:*",
          "kinesis:*",
          "kms:*",
          "lambda:*",
          "rds:*",
          "s3:*",
          "sns:*",
          "sqs:*"
        ],
        "Resource": [
          "*"
        ],
        "Condition": {
          "StringNotEquals": {
            "aws:RequestedRegion": [
              "eu-west-1",
              "us-east-1"
            ]
          }
        }
      },
      {
        "Effect": "Allow",
        "Action": [
          "iam:CreateRole",
          "iam:DeleteRole",
          "iam:UpdateRole",
          "iam:UpdateRoleDescription",
          "iam:UpdateAssumeRolePolicy",
          "iam:PutRolePermissionsBoundary",
          "iam:PutRolePolicy",
          "iam:DeleteRolePolicy",
          "iam:AttachRolePolicy",
          "iam:DetachRolePolicy"
        ],
        "Resource": [
          "arn:aws:iam::012345678901:role/awslab/staging/*"
        ],
        "Condition": {
          "StringEquals": {
            "iam:PermissionsBoundary": [
              "arn:aws:iam::012345678901:policy/boundary"
            ]
          }
        }
      },
      {
        "Effect": "Allow",
        "Action": [
          "iam:TagRole",
          "iam:UntagRole",
          "iam:CreatePolicy",
          "iam:DeletePolicy",
          "iam:CreatePolicyVersion",
          "iam:DeletePolicyVersion",
          "iam:TagPolicy",
          "iam:UntagPolicy"
        ],
        "Resource": [
          "arn:aws:iam::012345678901:role/awslab/staging/*",
          "arn:aws:iam::012345678901:policy/awslab/staging/*"
        ]
      },
      {
        "Effect": "Allow",
        "Action": [
          "iam:PassRole"
        ],
        "Resource": [
          "arn:aws:iam::012345678901:role/awslab/staging/*"
        ],
        "Condition": {
          "StringEquals": {
            "iam:PassedToService": [
              "lambda.amazonaws.com",
              "pods.eks.amazonaws.com",
              "apigateway.amazonaws.com"
            ]
          }
        }
      },
      {
        "Effect": "Allow",
        "Action": [
          "iam:CreateRole",
          "iam:DeleteRole",
          "iam:UpdateRole",
          "iam:UpdateRoleDescription",
          "iam:UpdateAssumeRolePolicy",
          "iam:PutRolePermissionsBoundary",
          "iam:PutRolePolicy",
          "iam:DeleteRolePolicy",
          "iam:AttachRolePolicy",
          "iam:DetachRolePolicy"
        ],
        "Resource": [
          "arn:aws:iam::012345678901:role/staging-*"
        ],
        "Condition": {
          "StringEquals": {
            "aws:ResourceTag/awslab-prefix": [
              "staging"
            ],
            "iam:PermissionsBoundary": [
              "arn:aws:iam::012345678901:policy/boundary"
            ]
          }
        }
      },
      {
        "Effect": "Allow",
        "Action": [
          "iam:TagRole",
          "iam:UntagRole",
          "iam:CreatePolicy",
          "iam:DeletePolicy",
          "iam:CreatePolicyVersion",
          "iam:DeletePolicyVersion",
          "iam:TagPolicy",
          "iam:UntagPolicy"
        ],
        "Resource": [
          "arn:aws:iam::012345678901:role/staging-*",
          "arn:aws:iam::012345678901:policy/staging-*"
        ],
        "Condition": {
          "StringEquals": {
            "aws:ResourceTag/awslab-prefix": [
              "staging"
            ]
          },
          "StringEqualsIfExists": {
            "aws:RequestTag/awslab-prefix": [
              "staging"
            ]
          }
        }
      },
      {
        "Effect": "Allow",
        "Action": [
          "iam:PassRole"
        ],
        "Resource": [
          "arn:aws:iam::012345678901:role/staging-*"
        ],
        "Condition": {
          "StringEquals": {
            "aws:ResourceTag/awslab-prefix": [
              "staging"
            ],
            "iam:PassedToService": [
              "lambda.amazonaws.com",
              "pods.eks.amazonaws.com",
              "apigateway.amazonaws.com"
            ]
          }
        }
      },
      {
        "Effect": "Allow",
        "Action": [
          "iam:GetRole",
          "iam:GetRolePolicy",
          "iam:ListRolePolicies",
          "iam:ListAttachedRolePolicies",
          "iam:ListInstanceProfilesForRole",
          "iam:GetPolicy",
          "iam:GetPolicyVersion",
          "iam:ListPolicyVersions"
        ],
        "Resource": [
          "arn:aws:iam::012345678901:role/next",
          "arn:aws:iam::012345678901:role/awslab/staging/*",
          "arn:aws:iam::012345678901:policy/awslab/staging/*",
          "arn:aws:iam::012345678901:role/staging-*",
          "arn:aws:iam::012345678901:policy/staging-*"
        ],
        "Condition": {
          "StringEqualsIfExists": {
            "aws:ResourceTag/awslab-prefix": [
              "staging"
            ]
          }
        }
      },
      {
        "Effect": "Deny",
        "Action": [
          "iam:Untag*"
        ],
        "Resource": [
          "*"
        ],
        "Condition": {
          "ForAnyValue:StringEquals": {
            "aws:TagKeys": [
              "awslab-prefix"
            ]
          }
        }
      },
      {
        "Effect": "Deny",
        "NotAction": [
          "iam:Get*",
          "iam:List*",
          "sts:*"
        ],
        "Resource": [
          "arn:aws:iam::012345678901:policy/boundary",
          "arn:aws:iam::012345678901:role/next"
        ]
      }
    ]
  }
trustPolicy: |-
  {
    "Version": "2012-10-17",
    "Statement": [
      {
        "Effect": "Allow",
        "Principal": {
          "Service": "pods.eks.amazonaws.com"
        },
        "Action": [
          "sts:AssumeRole",
          "sts:TagSession"
        ],
        "Condition": {
          "StringEquals": {
            "aws:RequestTag/eks-cluster-name": [
              "main"
            ],
            "aws:RequestTag/kubernetes-namespace": [
              "crossplane-system"
            ],
            "aws:RequestTag/kubernetes-service-account": [
              "provider-aws"
            ]
          }
        }
      }
    ]
  }
