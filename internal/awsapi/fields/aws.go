package fields

import (
	"slices"
	"strings"
)

// awsDefaults has values that AWS itself gives a field that is not set. Terraform cannot tell them.
var awsDefaults = map[string]any{
	"s3/Bucket.objectLockEnabled":                 false,
	"sqs/Queue.sqsManagedSseEnabled":              true,
	"sqs/Queue.kmsDataKeyReusePeriodSeconds":      300.0,
	"dynamodb/Table.pointInTimeRecovery.enabled":  false,
	"dynamodb/Table.serverSideEncryption.enabled": false,
	"dynamodb/Table.streamEnabled":                false,
	"cloudwatchlogs/Group.logGroupClass":          "STANDARD",
	"kinesis/Stream.streamModeDetails.streamMode": "PROVISIONED",
	"kms/Key.multiRegion":                         false,
	"rds/Cluster.storageEncrypted":                false,
	"elasticache/ReplicationGroup.port":           6379.0,
	"lambda/Function.architectures":               []any{"x86_64"},
	"lambda/Function.ephemeralStorage.size":       512.0,
	"lambda/Function.tracingConfig.mode":          "PassThrough",
	"ssm/Parameter.dataType":                      "text",
	"ssm/Parameter.tier":                          "Standard",
}

// dataKinds are those in the table whose deletion loses data, or the means to read it.
var dataKinds = strings.Fields(`cloudwatchlogs/Group dynamodb/GlobalTable dynamodb/Table dynamodb/TableItem ec2/Instance
	ecr/Repository eks/Cluster elasticache/ReplicationGroup kinesis/Stream kms/Key rds/Cluster rds/Instance route53/Zone
	s3/Bucket s3/Object secretsmanager/Secret secretsmanager/SecretVersion sqs/Queue ssm/Parameter`)

// HoldsData reports whether data goes with a resource of this field's kind.
func (f *Field) HoldsData() bool { return f != nil && slices.Contains(dataKinds, f.Kind) }
