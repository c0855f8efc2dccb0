package fields

import (
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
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

// HoldsData reports whether data goes with a resource of this field's kind.
func (f *Field) HoldsData() bool {
	if f == nil {
		return false
	}
	service, name, _ := strings.Cut(f.Kind, "/")
	kind, _ := awsapi.FindKind(service, name)
	return kind.HoldsData
}
